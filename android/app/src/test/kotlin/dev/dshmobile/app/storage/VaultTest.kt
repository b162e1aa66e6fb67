package dev.dshmobile.app.storage

import kotlinx.coroutines.test.runTest
import kotlinx.serialization.builtins.serializer
import org.junit.Assert.assertArrayEquals
import org.junit.Assert.assertEquals
import org.junit.Assert.assertFalse
import org.junit.Assert.assertTrue
import org.junit.Rule
import org.junit.Test
import org.junit.rules.TemporaryFolder
import javax.crypto.spec.SecretKeySpec

class VaultTest {
    @get:Rule
    val folder = TemporaryFolder()

    private val file get() = folder.root.resolve("draft")

    private fun vault() = Vault(folder.root) { SecretKeySpec(ByteArray(32), "AES") }

    private fun Vault.draft() = open("draft", String.serializer(), "")

    @Test
    fun `a record is versioned, encrypted and there for the next process`() = runTest {
        vault().draft().update { "private words" }
        assertEquals(1, file.readBytes().first().toInt())
        assertFalse("private" in file.readText())
        assertEquals("private words", vault().draft().value)
    }

    @Test
    fun `a change to any byte is reported, and the file is kept`() = runTest {
        vault().draft().update { "words" }
        val intact = file.readBytes()
        for (index in intact.indices) {
            val damaged = intact.copyOf().also { it[index]++ }.also(file::writeBytes)
            val vault = vault()
            assertEquals("" to setOf("draft"), vault.draft().value to vault.unreadable)
            assertArrayEquals(damaged, folder.root.resolve("draft.unreadable").readBytes())
        }
    }

    @Test
    fun `a failed write leaves the old value`() = runTest {
        val draft = vault().draft().apply { update { "old" } }
        folder.newFolder("draft.new")
        assertTrue(runCatching { draft.update { "new" } }.exceptionOrNull() is StorageFailure)
        assertEquals("old" to "old", draft.value to vault().draft().value)
    }
}
