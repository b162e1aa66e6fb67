package example.outbox

import android.app.Notification
import android.app.NotificationChannel
import android.app.NotificationManager
import android.app.Service
import android.content.Intent
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.cancel
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch
import java.io.IOException

/** Keeps the number of the server's notes in the shade. */
class CountService : Service() {
    private val scope = CoroutineScope(Dispatchers.IO)

    override fun onCreate() {
        val channel = NotificationChannel(CHANNEL, "Notes on the server", NotificationManager.IMPORTANCE_LOW)
        getSystemService(NotificationManager::class.java).createNotificationChannel(channel)
        show("Asking the server")
        scope.launch {
            var shown = ""
            while (true) {
                val status = status()
                if (status != shown) show(status)
                shown = status
                delay(1000)
            }
        }
    }

    override fun onStartCommand(intent: Intent?, flags: Int, startId: Int) = START_STICKY

    override fun onBind(intent: Intent) = null

    override fun onDestroy() = scope.cancel()

    private fun status() = try {
        "Notes on the server: ${Server(this).count()}"
    } catch (_: IOException) {
        "The server does not answer"
    }

    private fun show(text: String) {
        val notification = Notification.Builder(this, CHANNEL).setSmallIcon(R.drawable.outbox).setContentTitle(text)
        startForeground(1, notification.build())
    }

    private companion object {
        const val CHANNEL = "count"
    }
}
