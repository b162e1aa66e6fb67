@file:OptIn(ExperimentalCoroutinesApi::class)

package dev.dshmobile.app.storage

import kotlinx.coroutines.ExperimentalCoroutinesApi
import kotlinx.coroutines.delay
import kotlinx.coroutines.test.advanceUntilIdle
import kotlinx.coroutines.test.runTest
import org.junit.Assert.assertEquals
import org.junit.Test

class WriteBehindTest {
    @Test
    fun `a write begins with the keystroke, and those typed meanwhile share the next`() = runTest {
        val begun = mutableListOf<String>()
        val slowDisk = Store("") {
            begun += it
            delay(10)
        }
        val text = WriteBehind(slowDisk, this)
        "abc".forEach { key -> text.update { it + key } }
        assertEquals("abc" to listOf("a"), text.value to begun)
        advanceUntilIdle()
        assertEquals(listOf("a", "abc"), begun)
    }
}
