package specimen

import android.Manifest
import android.app.Activity
import android.app.AlertDialog
import android.app.NotificationManager
import android.app.PendingIntent
import android.content.Intent
import android.os.Bundle
import android.provider.MediaStore
import android.widget.Button
import android.widget.EditText
import android.widget.LinearLayout
import android.widget.PopupMenu
import android.widget.ScrollView
import java.net.Socket
import java.time.Instant
import java.util.Date
import kotlin.concurrent.thread

class Buttons : Activity() {
    private lateinit var field: EditText
    private val input get() = this.field.text.toString()

    private val actions: Map<String, () -> Unit> = mapOf(
        "Ask" to { requestPermissions(arrayOf(Manifest.permission.POST_NOTIFICATIONS), 1) },
        "Confirm" to { AlertDialog.Builder(this).setItems(arrayOf("Yes")) { _, _ -> report("confirmed") }.show() },
        "Menu" to { menu() },
        "Work" to { startForegroundService(Intent("button", null, this, Worker::class.java)) },
        "Give up" to { startForegroundService(Intent("give up", null, this, Worker::class.java)) },
        "Notify" to { announce() },
        "Seal" to { Vault(this).seal(input) },
        "Unseal" to { attempt { Vault(this).unseal() } },
        "Listen" to { input.let { attempt { listen(it) } } },
        "Listen at home" to { attempt(::talkToSelf) },
        "Handshake" to { input.let { attempt { handshake(it.toInt()) } } },
        "Dial on main" to { Socket("127.0.0.1", input.toInt()) },
        "Pick" to { startActivityForResult(Intent(MediaStore.ACTION_PICK_IMAGES), 2) },
        "Date" to { report("date ${System.currentTimeMillis()} ${Date().time} ${Instant.now().toEpochMilli()}") },
        "Wait" to { field.postDelayed({ report("waited") }, 50) },
        "Crash" to { thread(name = "doomed") { error("on purpose") } },
    )

    override fun onCreate(state: Bundle?) {
        super.onCreate(state)
        val column = LinearLayout(this).apply { orientation = LinearLayout.VERTICAL }
        field = EditText(this).apply { id = android.R.id.input }.also(column::addView)
        field.hint = "Input"
        actions.forEach { (name, action) -> column.addView(button(name, action)) }
        repeat(20) { column.addView(button("Spare $it") { report("spare $it") }) }
        setContentView(ScrollView(this).apply { fitsSystemWindows = true }.also { it.addView(column) })
        with(resources.configuration) { report("created ${locales[0]} $orientation $isNightModeActive $fontScale") }
        intent.getStringExtra("news")?.let { report("opened $it") }
    }

    override fun onResume() = super.onResume().also { report("resumed") }

    override fun onStop() = super.onStop().also { report("stopped") }

    override fun onNewIntent(intent: Intent) = report("opened ${intent.getStringExtra("news")}")

    override fun onRequestPermissionsResult(code: Int, names: Array<String>, results: IntArray) =
        report("permission ${results.toList()}")

    override fun onActivityResult(code: Int, result: Int, data: Intent?) {
        attempt { data?.data?.let { describePicture(contentResolver, it) } ?: "nothing picked" }
    }

    private fun button(name: String, action: () -> Unit) = Button(this).apply {
        text = name
        isAllCaps = false
        setOnClickListener { action() }
        setOnLongClickListener { true.also { report("held $name") } }
    }

    private fun menu() = PopupMenu(this, field).run {
        menu.add("Item").setOnMenuItemClickListener { true.also { report("chosen") } }
        show()
    }

    private fun announce() {
        val open = Intent(this, Buttons::class.java).putExtra("news", input)
        val onTap = PendingIntent.getActivity(this, 0, open, PendingIntent.FLAG_IMMUTABLE)
        val built = notification("News").setContentText(input).setContentIntent(onTap).setAutoCancel(true).build()
        getSystemService(NotificationManager::class.java)!!.notify("news", 2, built)
    }

    private fun attempt(action: () -> Any) {
        thread { report(runCatching(action).getOrElse { it }) }
    }
}
