package dev.dshmobile.app.transport

import android.net.ConnectivityManager
import android.net.Network
import android.net.NetworkCapabilities
import android.net.NetworkCapabilities.NET_CAPABILITY_VALIDATED
import android.net.NetworkCapabilities.TRANSPORT_CELLULAR
import android.net.NetworkCapabilities.TRANSPORT_ETHERNET
import android.net.NetworkCapabilities.TRANSPORT_VPN
import android.net.NetworkCapabilities.TRANSPORT_WIFI
import dev.dshmobile.app.diagnostics.ConnectionLog
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.StateFlow

private val TRANSPORTS = listOf(TRANSPORT_WIFI, TRANSPORT_CELLULAR, TRANSPORT_ETHERNET, TRANSPORT_VPN)

/** Reports a change of default network, transport, validation or blocking, and not every change of signal strength. */
class NetworkMonitor(connectivity: ConnectivityManager, private val log: ConnectionLog) :
    ConnectivityManager.NetworkCallback() {
    private data class Link(
        val network: Network,
        val transports: List<Int>,
        val validated: Boolean,
        val blocked: Boolean,
    )

    private var link: Link? = null
    private val mutableState: MutableStateFlow<NetworkState>
    val state: StateFlow<NetworkState> get() = mutableState

    init {
        link =
            connectivity.activeNetwork?.let { active ->
                connectivity.getNetworkCapabilities(active)?.let { describe(active, it) }
            }
        mutableState = MutableStateFlow(NetworkState(0, link != null))
        connectivity.registerDefaultNetworkCallback(this)
    }

    override fun onCapabilitiesChanged(network: Network, capabilities: NetworkCapabilities) =
        change(describe(network, capabilities))

    override fun onBlockedStatusChanged(network: Network, blocked: Boolean) {
        if (link?.network == network) change(link?.copy(blocked = blocked))
    }

    override fun onLost(network: Network) {
        if (link?.network == network) change(null)
    }

    private fun describe(network: Network, capabilities: NetworkCapabilities) = Link(
        network,
        TRANSPORTS.filter(capabilities::hasTransport),
        capabilities.hasCapability(NET_CAPABILITY_VALIDATED),
        blocked = link?.takeIf { it.network == network }?.blocked ?: false,
    )

    // An unvalidated network counts as available: the computer may be on a LAN with no way out.
    private fun change(next: Link?) {
        if (next == link) return
        link = next
        log.event(
            "network-callback",
            if (next == null) "lost" else "ok",
            "validated" to (next?.validated == true),
            "vpn" to (next != null && TRANSPORT_VPN in next.transports),
            "blocked" to (next?.blocked == true),
        )
        mutableState.value = NetworkState(mutableState.value.epoch + 1, next != null)
    }
}
