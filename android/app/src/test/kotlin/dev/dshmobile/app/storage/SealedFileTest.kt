package dev.dshmobile.app.storage

import dev.dshmobile.app.forSeeds
import okio.buffer
import org.junit.Assert.assertArrayEquals
import org.junit.Assert.assertFalse
import org.junit.Assert.assertThrows
import org.junit.Rule
import org.junit.Test
import org.junit.rules.TemporaryFolder
import java.io.IOException
import kotlin.random.Random

private const val BLOCK = 32 * 1024

class SealedFileTest {
    @get:Rule
    val folder = TemporaryFolder()

    private val file get() = folder.root.resolve("copy")

    private fun seal(bytes: ByteArray) = SealedFile.write(file) { it.buffer().write(bytes).flush() }

    private fun SealedFile.read() = open().use { it.readBytes() }

    @Test
    fun `every size reads back, with the key alone`() {
        for (size in listOf(0, 1, BLOCK - 1, BLOCK, BLOCK + 1, 3 * BLOCK)) {
            val bytes = Random(size).nextBytes(size)
            assertArrayEquals(bytes, SealedFile(file, seal(bytes).key).read())
        }
    }

    @Test
    fun `the file does not show its content`() {
        seal("private words".toByteArray())
        assertFalse("private" in file.readText())
    }

    @Test
    fun `a changed or cut file does not read`() = forSeeds(30) { random ->
        val sealed = seal(random.nextBytes(2 * BLOCK))
        val intact = file.readBytes()
        val at = random.nextInt(intact.size)
        val wholeBlocks = 1 + random.nextInt(3) * (BLOCK + 16)
        for (damaged in listOf(intact.copyOf().also { it[at]++ }, intact.copyOf(at), intact.copyOf(wholeBlocks))) {
            file.writeBytes(damaged)
            assertThrows(IOException::class.java) { sealed.read() }
        }
    }
}
