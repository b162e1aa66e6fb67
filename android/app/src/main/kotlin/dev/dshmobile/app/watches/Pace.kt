package dev.dshmobile.app.watches

import kotlinx.coroutines.delay

/** Lets [burst] requests go at once, and after those one every [intervalMs]. */
internal class Pace(private val burst: Int, private val intervalMs: Long, private val nowMs: () -> Long) {
    private var restedAtMs = 0L

    suspend fun awaitTurn() {
        // The bounds also absorb a clock that was set.
        val owedMs = (restedAtMs - nowMs()).coerceIn(0, burst * intervalMs)
        val waitMs = (owedMs - (burst - 1) * intervalMs).coerceAtLeast(0)
        delay(waitMs)
        restedAtMs = nowMs() + owedMs - waitMs + intervalMs
    }
}
