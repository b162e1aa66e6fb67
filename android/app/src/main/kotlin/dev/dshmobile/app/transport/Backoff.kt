package dev.dshmobile.app.transport

import kotlin.random.Random

// Far past any cap, and far from overflow.
private const val MAX_DOUBLINGS = 20

/** A random 50 to 100% of 2^[attempt] seconds, or of [capMs] if that is less. */
fun backoffMs(attempt: Int, capMs: Long, random: Random): Long {
    val fullMs = minOf(capMs, 1000L shl minOf(attempt, MAX_DOUBLINGS))
    return random.nextLong(fullMs / 2, fullMs + 1)
}
