package dev.dshmobile.runtime.process

import android.animation.ValueAnimator
import android.app.Activity
import android.app.Notification
import android.provider.Settings
import android.provider.Settings.Global.ANIMATOR_DURATION_SCALE
import android.view.View
import android.widget.Button
import android.widget.EditText
import android.widget.ImageButton
import android.widget.LinearLayout
import android.widget.ListView
import android.widget.ProgressBar
import android.widget.ScrollView
import android.widget.TextView
import dev.dshmobile.runtime.network.RadioSockets
import dev.dshmobile.runtime.scheduling.Alarms
import dev.dshmobile.runtime.scheduling.Jobs
import dev.dshmobile.runtime.screen.Display
import dev.dshmobile.runtime.screen.WindowSession
import dev.dshmobile.runtime.storage.Documents
import dev.dshmobile.runtime.storage.KeyStoreProvider
import org.robolectric.Robolectric
import org.robolectric.RuntimeEnvironment
import java.security.Security

/** What a spare does before it knows whether it will be needed. It touches the framework only, never the app. */
object Zygote {
    fun preload() {
        // As on a test emulator. An endless spinner would also keep a core busy.
        ValueAnimator.setDurationScale(0f)
        Settings.Global.putFloat(RuntimeEnvironment.getApplication().contentResolver, ANIMATOR_DURATION_SCALE, 0f)
        Display.addSystemBars()
        RadioSockets.install()
        Documents.install()
        Alarms.install()
        Jobs.install()
        Security.addProvider(KeyStoreProvider())
        WindowSession.install()
        showCommonWidgets()
    }

    private fun showCommonWidgets() {
        val controller = Robolectric.buildActivity(Activity::class.java)
        val activity = controller.get().apply { setTheme(android.R.style.Theme_Material_Light_NoActionBar) }
        controller.setup()
        val column = LinearLayout(activity)
        with(activity) {
            listOf(TextView(this), EditText(this), Button(this)).onEach { it.text = "Aa Яя" }.forEach(column::addView)
            listOf(ImageButton(this), ProgressBar(this), ListView(this), ScrollView(this)).forEach(column::addView)
        }
        activity.setContentView(column)
        activity.window.decorView.apply {
            measure(View.MeasureSpec.UNSPECIFIED, View.MeasureSpec.UNSPECIFIED)
            layout(0, 0, measuredWidth, measuredHeight)
        }
        Notification.Builder(activity, "").setSmallIcon(android.R.drawable.stat_notify_sync).build()
        controller.close()
    }
}
