package dev.dshmobile.app.pairing

import com.google.zxing.BarcodeFormat
import com.google.zxing.EncodeHintType
import com.google.zxing.RGBLuminanceSource
import com.google.zxing.qrcode.QRCodeWriter
import dev.dshmobile.app.forSeeds
import org.junit.Assert.assertEquals
import org.junit.Test
import java.util.Base64

private const val SIDE_PX = 560

class QrCodeTest {
    @Test
    fun `a dense code is read, also light on dark`() = forSeeds(100) { random ->
        val text = "dshm1:" + Base64.getUrlEncoder().encodeToString(random.nextBytes(random.nextInt(500, 1000)))
        val hints = mapOf(EncodeHintType.ERROR_CORRECTION to "M")
        val code = QRCodeWriter().encode(text, BarcodeFormat.QR_CODE, SIDE_PX, SIDE_PX, hints)
        val inverted = random.nextBoolean()
        val pixels = IntArray(SIDE_PX * SIDE_PX) { if (code[it % SIDE_PX, it / SIDE_PX] == inverted) -1 else 0 }
        assertEquals(text, readQrCode(RGBLuminanceSource(SIDE_PX, SIDE_PX, pixels)))
    }
}
