package dev.dshmobile.app.data

import android.app.NotificationManager
import android.app.Service
import android.content.Context
import android.content.Intent
import android.os.IBinder
import dev.dshmobile.app.App
import dev.dshmobile.app.watches.WatchCoordinator
import kotlinx.coroutines.Job
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.isActive
import kotlinx.coroutines.launch

/** Keeps the process alive, behind the ongoing card, for exactly as long as a watch or an alert exists. */
class NotificationService : Service() {
    private var watching: Job? = null
    private var saysReachable = true

    override fun onStartCommand(intent: Intent?, flags: Int, startId: Int): Int {
        if (enterForeground()) restartWatching(startId) else stopSelf(startId)
        return START_STICKY
    }

    override fun onDestroy() {
        watching?.cancel()
    }

    override fun onBind(intent: Intent): IBinder? = null

    private fun enterForeground(): Boolean =
        unlessAndroidRefuses { startForeground(ONGOING_ID, Notifications(this).ongoing(saysReachable)) }

    private fun restartWatching(startId: Int) {
        val app = App.of(this)
        val previous = watching
        watching =
            app.scope.launch {
                try {
                    previous?.cancelAndJoin()
                    app.computer.value?.takeIf { it.watches.serviceWanted }?.let { watch(it.coordinator) }
                } finally {
                    if (isActive) stop(startId)
                }
            }
    }

    private suspend fun watch(coordinator: WatchCoordinator) = coroutineScope {
        val card = launch { coordinator.reachable.collect(::showReachable) }
        coordinator.run()
        card.cancel()
    }

    private fun showReachable(reachable: Boolean) {
        if (reachable == saysReachable) return
        saysReachable = reachable
        val card = Notifications(this).ongoing(reachable)
        unlessAndroidRefuses { getSystemService(NotificationManager::class.java).notify(ONGOING_ID, card) }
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
