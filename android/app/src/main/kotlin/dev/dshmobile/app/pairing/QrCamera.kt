package dev.dshmobile.app.pairing

import android.graphics.ImageFormat
import android.graphics.SurfaceTexture
import android.hardware.camera2.CameraAccessException
import android.hardware.camera2.CameraCaptureSession
import android.hardware.camera2.CameraCharacteristics
import android.hardware.camera2.CameraDevice
import android.hardware.camera2.CameraManager
import android.hardware.camera2.CaptureRequest
import android.media.ImageReader
import android.util.Size
import android.view.Surface
import com.google.zxing.LuminanceSource
import com.google.zxing.PlanarYUVLuminanceSource
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.withContext

// An invitation with a certificate is a dense code, and this is the most that every camera streams twice over.
private const val MAX_FRAME_PIXELS = 1920 * 1080
private const val FRAME_BUFFERS = 2

/** Looks for a QR code through the back camera. Call it on the main thread, where its callbacks arrive. */
class QrCamera private constructor(
    private val manager: CameraManager,
    private val id: String,
    private val size: Size,
    sensorDegrees: Int,
) {
    /** The frame as it is shown when the phone is held its natural way up. */
    val uprightSize = if (sensorDegrees % 180 == 0) size else Size(size.height, size.width)

    /** The first code seen, or null if the camera fails. The camera is released either way, and on cancellation. */
    suspend fun scan(finder: SurfaceTexture): String? {
        finder.setDefaultBufferSize(size.width, size.height)
        Capture(Surface(finder)).use { capture ->
            capture.open()
            while (capture.frameArrived.receiveCatching().isSuccess) {
                val frame = capture.latestFrame() ?: continue
                withContext(Dispatchers.Default) { readQrCode(frame) }?.let { return it }
            }
        }
        return null
    }

    private inner class Capture(private val finder: Surface) :
        CameraDevice.StateCallback(),
        AutoCloseable {
        val frameArrived = Channel<Unit>(Channel.CONFLATED)

        private val reader = ImageReader.newInstance(size.width, size.height, ImageFormat.YUV_420_888, FRAME_BUFFERS)
        private val targets = listOf(finder, reader.surface)
        private var device: CameraDevice? = null
        private var latest: LuminanceSource? = null
        private var closed = false

        fun open() {
            reader.setOnImageAvailableListener({ takeFrame() }, null)
            orGiveUp { manager.openCamera(id, this, null) }
        }

        fun latestFrame() = latest.also { latest = null }

        @Suppress("DEPRECATION")
        override fun onOpened(camera: CameraDevice) {
            device = camera
            if (closed) camera.close() else orGiveUp { camera.createCaptureSession(targets, Streaming(), null) }
        }

        override fun onDisconnected(camera: CameraDevice) = onError(camera, 0)

        override fun onError(camera: CameraDevice, error: Int) {
            camera.close()
            frameArrived.close()
        }

        override fun close() {
            closed = true
            device?.close()
            reader.close()
            finder.release()
        }

        // Every image is taken, or the camera would run out of buffers and freeze the finder; few are copied.
        private fun takeFrame() {
            if (closed) return
            reader.acquireLatestImage()?.use { image ->
                if (latest != null) return
                val plane = image.planes[0]
                val luma = ByteArray(plane.rowStride * image.height)
                plane.buffer.get(luma, 0, minOf(luma.size, plane.buffer.remaining()))
                latest =
                    PlanarYUVLuminanceSource(
                        luma,
                        plane.rowStride,
                        image.height,
                        0,
                        0,
                        image.width,
                        image.height,
                        false,
                    )
                frameArrived.trySend(Unit)
            }
        }

        // Camera2 fails with several unrelated exceptions when another app or a policy takes the camera.
        private fun orGiveUp(step: () -> Unit) {
            runCatching(step).onFailure { frameArrived.close() }
        }

        private inner class Streaming : CameraCaptureSession.StateCallback() {
            override fun onConfigured(session: CameraCaptureSession) = orGiveUp {
                val request = session.device.createCaptureRequest(CameraDevice.TEMPLATE_PREVIEW)
                targets.forEach(request::addTarget)
                request.set(CaptureRequest.CONTROL_AF_MODE, CaptureRequest.CONTROL_AF_MODE_CONTINUOUS_PICTURE)
                session.setRepeatingRequest(request.build(), null, null)
            }

            override fun onConfigureFailed(session: CameraCaptureSession) {
                frameArrived.close()
            }
        }
    }

    companion object {
        fun find(manager: CameraManager): QrCamera? = try {
            manager.cameraIdList
                .sortedBy {
                    manager.getCameraCharacteristics(it)[CameraCharacteristics.LENS_FACING] !=
                        CameraCharacteristics.LENS_FACING_BACK
                }
                .firstNotNullOfOrNull { describe(manager, it) }
        } catch (_: CameraAccessException) {
            null
        }

        private fun describe(manager: CameraManager, id: String): QrCamera? {
            val traits = manager.getCameraCharacteristics(id)
            val sizes = traits[CameraCharacteristics.SCALER_STREAM_CONFIGURATION_MAP]?.getOutputSizes(
                ImageFormat.YUV_420_888,
            )
            val size = sizes?.filter { it.width * it.height <= MAX_FRAME_PIXELS }?.maxByOrNull { it.width * it.height }
            return size?.let { QrCamera(manager, id, it, traits[CameraCharacteristics.SENSOR_ORIENTATION] ?: 0) }
        }
    }
}
