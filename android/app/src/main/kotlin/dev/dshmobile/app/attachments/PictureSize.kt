package dev.dshmobile.app.attachments

import kotlin.math.sqrt

const val MAX_SIDE_PX = 4096
const val MAX_BITMAP_BYTES = 16L * 1024 * 1024

private const val BYTES_PER_PIXEL = 4

data class PictureSize(val width: Int, val height: Int) {
    /** The largest size of the same shape that the app will hold in memory. It never enlarges. */
    fun bounded(): PictureSize {
        val bySide = MAX_SIDE_PX.toDouble() / maxOf(width, height)
        val byMemory = sqrt(MAX_BITMAP_BYTES.toDouble() / BYTES_PER_PIXEL / width / height)
        val scale = minOf(1.0, bySide, byMemory)
        return PictureSize(maxOf(1, (width * scale).toInt()), maxOf(1, (height * scale).toInt()))
    }
}
