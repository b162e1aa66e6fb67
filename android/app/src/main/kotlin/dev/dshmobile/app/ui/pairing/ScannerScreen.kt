package dev.dshmobile.app.ui.pairing

import android.graphics.Matrix
import android.graphics.SurfaceTexture
import android.hardware.camera2.CameraManager
import android.util.Size
import android.view.TextureView
import dev.dshmobile.app.MainActivity
import dev.dshmobile.app.Notice
import dev.dshmobile.app.R
import dev.dshmobile.app.pairing.QrCamera
import dev.dshmobile.app.ui.Route
import dev.dshmobile.app.ui.Screen
import dev.dshmobile.app.ui.onTap
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.collectLatest
import kotlinx.coroutines.launch

private const val DEGREES_PER_ROTATION = 90

class ScannerScreen(activity: MainActivity) :
    Screen(activity, R.layout.scanner),
    TextureView.SurfaceTextureListener {
    private val finder = view.findViewById<TextureView>(R.id.scanner_finder)
    private val texture = MutableStateFlow<SurfaceTexture?>(null)
    private var upright: Size? = null

    init {
        finder.surfaceTextureListener = this
        view.onTap(R.id.back) { activity.go(Route.Home) }
    }

    override fun work(scope: CoroutineScope) {
        scope.launch {
            val camera =
                QrCamera.find(activity.getSystemService(CameraManager::class.java)) ?: return@launch finish(null)
            upright = camera.uprightSize
            texture.collectLatest { surface ->
                fitPreview()
                if (surface != null) finish(camera.scan(surface))
            }
        }
    }

    override fun onSurfaceTextureAvailable(surface: SurfaceTexture, width: Int, height: Int) {
        texture.value = surface
    }

    override fun onSurfaceTextureSizeChanged(surface: SurfaceTexture, width: Int, height: Int) = fitPreview()

    override fun onSurfaceTextureUpdated(surface: SurfaceTexture) = Unit

    override fun onSurfaceTextureDestroyed(surface: SurfaceTexture): Boolean {
        texture.value = null
        return true
    }

    private fun finish(code: String?) {
        activity.go(Route.Home)
        if (code == null) {
            activity.app.notice.value = Notice.Plain.NO_CAMERA
        } else {
            activity.app.pairingFlow.offer { code }
        }
    }

    // The view stretches the frame over itself and ignores the display's rotation; this undoes both and crops to fill.
    private fun fitPreview() {
        val frame = upright ?: return
        val turns = finder.display?.rotation ?: return
        val (width, height) = finder.width.toFloat() to finder.height.toFloat()
        if (width == 0f || height == 0f) return
        val shown = if (turns % 2 == 0) frame else Size(frame.height, frame.width)
        val zoom = maxOf(width / shown.width, height / shown.height)
        val transform = Matrix()
        transform.setScale(frame.width * zoom / width, frame.height * zoom / height, width / 2, height / 2)
        transform.postRotate(-turns.toFloat() * DEGREES_PER_ROTATION, width / 2, height / 2)
        finder.setTransform(transform)
    }
}
