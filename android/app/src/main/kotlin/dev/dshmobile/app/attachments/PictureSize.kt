package dev.dshmobile.app.attachments

import kotlin.math.roundToInt
import kotlin.math.sqrt

/** A decoded pixel takes four bytes. */
data class PictureLimit(val side: Int, val pixels: Long) {
    companion object {
        /** DSH refuses a larger picture. */
        val ACCEPTED = PictureLimit(8192, 64_000_000)

        /** Four times the pixels that DSH keeps of a picture, so scaling to it costs the agent nothing. */
        val CONVERTED = PictureLimit(ACCEPTED.side, 4096L * 4096)

        /** What a phone can hold for a moment. Android may fail to draw a bitmap whose side needs 16 bits. */
        val DECODED = PictureLimit(32_000, 2 * CONVERTED.pixels)

        /** Enough to learn whether a picture decodes to its end. */
        val CHECKED = PictureLimit(ACCEPTED.side, 1_000_000)

        val SHOWN = PictureLimit(4096, 2048L * 2048)
    }
}

data class PictureSize(val width: Int, val height: Int) {
    fun fits(limit: PictureLimit) = maxOf(width, height) <= limit.side && width.toLong() * height <= limit.pixels

    /** The largest size of the same shape that fits. It never enlarges. */
    fun within(limit: PictureLimit): PictureSize {
        if (fits(limit)) return this
        val bySide = limit.side.toDouble() / maxOf(width, height)
        val scale = minOf(bySide, sqrt(limit.pixels.toDouble() / width / height))
        return scaled { (it * scale).roundToInt() }.takeIf { it.fits(limit) } ?: scaled { (it * scale).toInt() }
    }

    /** By what power of two a decoder must divide each side for the picture to fit. */
    fun sampleSize(limit: PictureLimit): Int =
        generateSequence(1) { it * 2 }.first { sample -> scaled { (it - 1) / sample + 1 }.fits(limit) }

    private fun scaled(side: (Int) -> Int) = PictureSize(maxOf(1, side(width)), maxOf(1, side(height)))
}
