package dev.dshmobile.runtime.screen

import android.graphics.PixelFormat
import android.os.Handler
import android.os.Looper
import android.view.Gravity
import android.view.View
import android.view.ViewGroup
import android.view.WindowManager
import android.view.WindowManager.LayoutParams
import android.widget.TextView
import android.widget.Toast
import android.widget.ToastPresenter
import dev.dshmobile.runtime.link.json
import org.json.JSONObject
import org.robolectric.RuntimeEnvironment
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.annotation.RealObject
import org.robolectric.shadows.ShadowToast
import org.robolectric.util.ReflectionHelpers

/** The toast on the screen. A new one takes the place of the last. */
object Toasts {
    private const val SHORT_MS = 2_000L
    private const val LONG_MS = 3_500L
    private const val ABOVE_BOTTOM_PX = 96

    private val main = Handler(Looper.getMainLooper())
    private val context get() = RuntimeEnvironment.getApplication()
    private val manager get() = context.getSystemService(WindowManager::class.java)
    private val expiry = Runnable(::hide)
    private var shown: Pair<Toast, View>? = null

    fun show(toast: Toast, text: String?) = main.post {
        hide()
        val view = if (text == null) toast.view else ToastPresenter.getTextToastView(context, text)
        val flags = LayoutParams.FLAG_NOT_FOCUSABLE or LayoutParams.FLAG_NOT_TOUCHABLE
        val size = LayoutParams.WRAP_CONTENT
        val place =
            LayoutParams(size, size, 0, ABOVE_BOTTOM_PX, LayoutParams.TYPE_TOAST, flags, PixelFormat.TRANSLUCENT)
        manager.addView(view, place.apply { gravity = Gravity.CENTER_HORIZONTAL or Gravity.BOTTOM })
        shown = toast to checkNotNull(view)
        main.postDelayed(expiry, if (toast.duration == Toast.LENGTH_LONG) LONG_MS else SHORT_MS)
    }

    fun cancel(toast: Toast) = main.post { if (shown?.first === toast) hide() }

    fun describe(): JSONObject? = shown?.let { (_, view) ->
        val text = view.texts().joinToString(" ")
        json("text" to text, "bounds" to with(view.frame) { listOf(left, top, right, bottom) })
    }

    private fun hide() {
        main.removeCallbacks(expiry)
        shown?.let { manager.removeViewImmediate(it.second) }
        shown = null
    }

    private fun View.texts(): List<CharSequence> = when (this) {
        is TextView -> listOf(text)
        is ViewGroup -> List(childCount, ::getChildAt).flatMap { it.texts() }
        else -> emptyList()
    }
}

@Implements(Toast::class)
open class PhoneToast : ShadowToast() {
    @RealObject
    private lateinit var real: Toast

    @Implementation
    override fun show() {
        Toasts.show(real, ReflectionHelpers.getField<String?>(this, "text"))
    }

    @Implementation
    override fun cancel() {
        Toasts.cancel(real)
    }
}
