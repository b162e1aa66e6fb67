package specimen

import android.app.Application
import android.app.Notification
import android.app.NotificationChannel
import android.app.NotificationManager
import android.app.Service
import android.content.BroadcastReceiver
import android.content.Context
import android.content.Intent
import android.net.ConnectivityManager
import android.net.Network
import android.net.NetworkCapabilities
import android.os.IBinder
import android.util.Log

/** The tests read what happened from logcat. */
fun report(event: Any?) {
    Log.i("Specimen", event.toString())
}

fun Context.notification(title: String): Notification.Builder =
    Notification.Builder(this, "news").setSmallIcon(android.R.drawable.stat_notify_sync).setContentTitle(title)

class Specimen : Application() {
    override fun onCreate() {
        val channel = NotificationChannel("news", "News", NotificationManager.IMPORTANCE_HIGH)
        getSystemService(NotificationManager::class.java)!!.createNotificationChannel(channel)
        getSystemService(ConnectivityManager::class.java)!!.registerDefaultNetworkCallback(Networks)
    }
}

private object Networks : ConnectivityManager.NetworkCallback() {
    override fun onCapabilitiesChanged(network: Network, capabilities: NetworkCapabilities) =
        report(if (capabilities.hasTransport(NetworkCapabilities.TRANSPORT_WIFI)) "on wifi" else "on cellular")

    override fun onBlockedStatusChanged(network: Network, blocked: Boolean) = report("blocked $blocked")

    override fun onLost(network: Network) = report("network lost")
}

class Worker : Service() {
    override fun onBind(intent: Intent?): IBinder? = null

    override fun onStartCommand(intent: Intent?, flags: Int, startId: Int): Int {
        if (intent?.action == "give up") stopSelf() else startForeground(1, notification("Working").build())
        report("started by ${intent?.action}")
        return START_STICKY
    }
}

class Starter : BroadcastReceiver() {
    override fun onReceive(context: Context, intent: Intent) {
        context.startForegroundService(Intent(context, Worker::class.java))
    }
}
