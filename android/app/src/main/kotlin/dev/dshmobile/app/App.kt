package dev.dshmobile.app

import android.content.Context
import android.content.pm.ApplicationInfo
import android.net.ConnectivityManager
import android.os.SystemClock
import android.util.Log
import dev.dshmobile.app.attachments.Documents
import dev.dshmobile.app.attachments.PhoneOrigins
import dev.dshmobile.app.background.SystemCpu
import dev.dshmobile.app.background.Transfers
import dev.dshmobile.app.chats.Unsent
import dev.dshmobile.app.commands.StoredCommand
import dev.dshmobile.app.data.NotificationService
import dev.dshmobile.app.data.SystemShade
import dev.dshmobile.app.diagnostics.ConnectionLog
import dev.dshmobile.app.pairing.Invitation
import dev.dshmobile.app.pairing.InvitationParser
import dev.dshmobile.app.pairing.Pairing
import dev.dshmobile.app.pairing.PairingFlow
import dev.dshmobile.app.pairing.PairingForm
import dev.dshmobile.app.pairing.redeem
import dev.dshmobile.app.storage.StorageFailure
import dev.dshmobile.app.storage.Vault
import dev.dshmobile.app.storage.WriteBehind
import dev.dshmobile.app.storage.keystoreKey
import dev.dshmobile.app.storage.untilStored
import dev.dshmobile.app.transport.Endpoint
import dev.dshmobile.app.transport.NetworkMonitor
import dev.dshmobile.app.transport.Transport
import dev.dshmobile.app.watches.WatchBook
import dev.dshmobile.app.watches.reportLostWatches
import kotlinx.coroutines.CoroutineExceptionHandler
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.SupervisorJob
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.StateFlow
import kotlinx.coroutines.flow.collectLatest
import kotlinx.coroutines.launch
import kotlinx.serialization.builtins.nullable
import java.io.File

/** What the activity, the service and the receiver share. Used on the main thread only. */
class App private constructor(val context: Context) {
    val notice = MutableStateFlow<Notice?>(null)
    val scope =
        CoroutineScope(SupervisorJob() + Dispatchers.Main + CoroutineExceptionHandler { _, error -> failed(error) })
    val log = ConnectionLog(SystemClock::elapsedRealtime) { Log.i("DshMobileConn", it) }
    val network = NetworkMonitor(context.getSystemService(ConnectivityManager::class.java), log).state
    val transfers = Transfers()
    val documents = Documents(context.contentResolver, File(context.cacheDir, "uploads"))

    private val vault = Vault(context.noBackupFilesDir, ::keystoreKey)
    private val pairing = vault.open("pairing", Pairing.serializer().nullable, null)
    val settings = vault.open("settings", Settings.serializer(), Settings())
    val watchBook = vault.open("watches", WatchBook.serializer(), WatchBook(), reservesRoom = true)
    val storedCommand = vault.open("command", StoredCommand.serializer().nullable, null)
    val unsent = Unsent(vault, File(context.noBackupFilesDir, "copies"), PhoneOrigins(context, documents), scope)
    private val pairingForm = WriteBehind(vault.open("invitation", PairingForm.serializer(), PairingForm()), scope)

    private val paired = MutableStateFlow(pairing.value?.let { Computer(this, it) })
    val computer: StateFlow<Computer?> = paired

    private val debuggable = context.applicationInfo.flags and ApplicationInfo.FLAG_DEBUGGABLE != 0
    val pairingFlow = PairingFlow(scope, pairingForm, InvitationParser(debuggable, System::currentTimeMillis), ::pair)

    init {
        log.event("restore", if (vault.unreadable.isEmpty()) "ok" else "unreadable")
        if (vault.unreadable.isNotEmpty()) reportDamage()
        if (pairing.value == null) pairingFlow.resume() else pairingFlow.forget()
        scope.launch { keepTransfersGoing() }
    }

    fun transportTo(endpoint: Endpoint) = Transport(endpoint, log, SystemClock::elapsedRealtime) { network.value.epoch }

    suspend fun switchNotifications(on: Boolean) {
        settings.update { it.copy(notifications = on) }
        if (!on) paired.value?.watches?.clear()
    }

    /** Forgets the computer. The computer still lists this phone until its owner revokes it there. */
    suspend fun unpair() {
        val old = paired.value ?: return
        // First, since what is left beside no pairing counts as the remains of a lost one, and is kept.
        unsent.clear()
        storedCommand.update { null }
        vault.deleteUnreadableCopies()
        pairing.update { null }
        old.close()
        paired.value = null
    }

    private suspend fun pair(invitation: Invitation, deviceName: String) {
        val fresh = transfers.run { transportTo(invitation.endpoint).use { invitation.redeem(it, deviceName) } }
        // What a lost pairing left there would open no chat.
        SystemShade(context, fresh.deviceId).clear()
        // The invitation is used up, so this pairing is the only one that it will give.
        untilStored(::failed) { pairing.update { fresh } }
        paired.value = Computer(this, fresh)
    }

    private suspend fun keepTransfersGoing() {
        val cpu = SystemCpu(context, "transfers")
        transfers.unattended.collectLatest { unattended ->
            if (unattended) {
                NotificationService.startForTransfers(context)
                cpu.awake { awaitCancellation() }
            }
        }
    }

    private fun reportDamage() {
        notice.value = Notice.Unreadable(vault.unreadable)
        val deviceId = pairing.value?.deviceId
        val shade = SystemShade(context, deviceId.orEmpty()).takeIf { settings.value.notifications }
        scope.reportLostWatches(watchBook, "watches" in vault.unreadable, deviceId, shade)
    }

    private fun failed(error: Throwable) {
        if (error !is StorageFailure) throw error
        notice.value = Notice.Plain.STORAGE_FAILED
    }

    companion object {
        private var instance: App? = null

        fun of(context: Context): App = instance ?: App(context.applicationContext).also { instance = it }
    }
}
