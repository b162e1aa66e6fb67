package dev.dshmobile.app.transport

/** The phone's default network. [epoch] grows with every change, so leaving a network and returning to it is one too. */
data class NetworkState(val epoch: Int, val available: Boolean)
