package specimen

import android.app.Activity
import android.app.AlertDialog
import android.app.AppComponentFactory
import android.app.PendingIntent
import android.app.Service
import android.content.BroadcastReceiver
import android.content.ComponentName
import android.content.Context
import android.content.Intent
import android.content.IntentFilter
import android.content.ServiceConnection
import android.os.Bundle
import android.os.Handler
import android.os.IBinder
import android.os.Looper
import android.os.Message
import android.os.Messenger
import android.provider.Settings
import android.webkit.WebView
import kotlin.concurrent.thread

class Factory : AppComponentFactory() {
    override fun instantiateActivity(classes: ClassLoader, name: String, intent: Intent?): Activity =
        if (name == Trial::class.java.name) Trial("the factory") else super.instantiateActivity(classes, name, intent)
}

/** Does what its intent's action names. Only [Factory] can make it. */
class Trial(private val maker: String) : Activity() {
    private val replies = Messenger(Handler(Looper.getMainLooper()) { true.also { _ -> report("reply ${it.what}") } })

    private val trials: Map<String, () -> Any?> = mapOf(
        "maker" to { maker },
        "extras" to { describeExtras() },
        "messenger" to { bindService(Intent(this, Doubler::class.java), Asker(), BIND_AUTO_CREATE) },
        "binder in an intent" to { startService(Intent(this, Doubler::class.java).putExtra("to", replies)) },
        "ordered" to { sendOrdered() },
        "pending" to { PendingIntent.getBroadcast(this, 0, chain(), PendingIntent.FLAG_IMMUTABLE).send() },
        "no flag" to { registerReceiver(Appender(), IntentFilter(CHAIN)) },
        "battery" to { registerReceiver(null, IntentFilter(Intent.ACTION_BATTERY_CHANGED))?.getIntExtra("level", 0) },
        "read setting" to { Settings.Global.getString(contentResolver, "colour") },
        "write setting" to { Settings.Secure.putString(contentResolver, "colour", "green") },
        "no such activity" to { startActivity(Intent("nothing")) },
        "library" to { System.loadLibrary("sums") },
        "library file" to { Runtime.getRuntime().load("/sums.so") },
        "late dialog" to { finish() },
        "save" to { intent.getIntExtra("bytes", 0) },
        "web" to { setContentView(WebView(this)) },
    )

    override fun onCreate(state: Bundle?) {
        super.onCreate(state)
        report("tried: ${runCatching(trials.getValue(intent.action!!)).getOrElse { it }}")
    }

    override fun onSaveInstanceState(state: Bundle) {
        super.onSaveInstanceState(state)
        state.putByteArray("ballast", ByteArray(intent.getIntExtra("bytes", 0)))
    }

    override fun onDestroy() {
        super.onDestroy()
        if (intent.action != "late dialog") return
        Handler(Looper.getMainLooper()).post { report(runCatching(AlertDialog.Builder(this)::show).exceptionOrNull()) }
    }

    @Suppress("DEPRECATION")
    private fun describeExtras() = intent.extras!!.run { keySet().sorted().map { get(it)?.javaClass?.simpleName } }

    private fun chain() = Intent(CHAIN).setPackage(packageName)

    private fun sendOrdered() {
        registerReceiver(Appender("registered"), IntentFilter(CHAIN).apply { priority = 1 }, RECEIVER_NOT_EXPORTED)
        sendOrderedBroadcast(chain(), null, Appender("last"), null, 0, "sent", null)
    }

    private inner class Asker : ServiceConnection {
        override fun onServiceConnected(name: ComponentName, binder: IBinder) =
            Messenger(binder).send(Message.obtain(null, 21).also { it.replyTo = replies })

        override fun onServiceDisconnected(name: ComponentName) = report("disconnected")
    }

    private companion object {
        const val CHAIN = "specimen.CHAIN"
    }
}

class Doubler : Service() {
    private val requests = Handler(Looper.getMainLooper()) {
        it.replyTo.send(Message.obtain(null, it.what * 2))
        true
    }

    override fun onBind(intent: Intent?): IBinder? = Messenger(requests).binder

    override fun onStartCommand(intent: Intent?, flags: Int, startId: Int): Int {
        intent!!.getParcelableExtra("to", Messenger::class.java)!!.send(Message.obtain(null, 7))
        stopSelf()
        return START_NOT_STICKY
    }

    override fun onDestroy() = report("doubler destroyed")
}

/** Adds its name to the result, from another thread. */
class Appender(private val name: String = "declared") : BroadcastReceiver() {
    override fun onReceive(context: Context, intent: Intent) {
        if (!isOrderedBroadcast) return report("$name got $resultData")
        val pending = goAsync()
        thread {
            pending.resultData += " $name"
            pending.finish()
        }
    }
}
