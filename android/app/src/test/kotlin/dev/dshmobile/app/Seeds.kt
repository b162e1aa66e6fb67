package dev.dshmobile.app

import kotlin.random.Random

/** Checks a property on the same random cases in every run, and names the seed of one that breaks it. */
fun forSeeds(count: Int, property: (Random) -> Unit) = repeat(count) { seed ->
    try {
        property(Random(seed))
    } catch (error: Throwable) {
        throw AssertionError("Seed $seed: $error", error)
    }
}
