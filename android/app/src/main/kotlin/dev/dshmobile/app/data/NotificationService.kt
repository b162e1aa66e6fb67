package dev.dshmobile.app.data

import android.app.Service
import android.content.Context
import android.content.Intent
import android.os.IBinder
import dev.dshmobile.app.App
import kotlinx.coroutines.Job
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.isActive
import kotlinx.coroutines.launch

/** Keeps the process alive, behind the ongoing card, for exactly as long as a watch or an alert exists. */
class NotificationService : Service() {
    private var watching: Job? = null

    override fun onStartCommand(intent: Intent?, flags: Int, startId: Int): Int {
        if (enterForeground()) restartWatching(startId) else stopSelf(startId)
        return START_STICKY
    }

    override fun onDestroy() {
        watching?.cancel()
    }

    override fun onBind(intent: Intent): IBinder? = null

    private fun enterForeground(): Boolean =
        unlessAndroidRefuses { startForeground(ONGOING_ID, Notifications(this).ongoing()) }

    private fun restartWatching(startId: Int) {
        val app = App.of(this)
        val previous = watching
        watching =
            app.scope.launch {
                try {
                    previous?.cancelAndJoin()
                    app.computer.value?.takeIf { it.watches.serviceWanted }?.coordinator?.run()
                } finally {
                    if (isActive) stop(startId)
                }
            }
    }

    // With the id, a start that is already on its way keeps the service.
    private fun stop(startId: Int) {
        stopForeground(STOP_FOREGROUND_REMOVE)
        stopSelf(startId)
    }

    companion object {
        /** If Android refuses, the watches stay and the next opening of the app resumes them. */
        fun start(context: Context) {
            unlessAndroidRefuses { context.startForegroundService(Intent(context, NotificationService::class.java)) }
        }
    }
}
