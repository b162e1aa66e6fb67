package dev.dshmobile.runtime.screen

import android.graphics.Bitmap
import android.graphics.Canvas
import android.graphics.Color
import android.os.SystemClock
import android.view.WindowManager.LayoutParams.FLAG_DIM_BEHIND
import org.robolectric.util.ReflectionHelpers.getField
import org.robolectric.util.ReflectionHelpers.setField
import java.io.File

/** The app's windows, drawn by Android's own graphics library. */
object Screenshot {
    fun save(path: String): Boolean {
        val size = Display.size
        val bitmap = Bitmap.createBitmap(size.x, size.y, Bitmap.Config.ARGB_8888)
        val canvas = Canvas(bitmap).apply { drawColor(Color.BLACK) }
        for (window in Display.windows) {
            if (window.hasFlag(FLAG_DIM_BEHIND)) {
                canvas.drawColor(Color.argb(window.windowAttributes.dimAmount, 0f, 0f, 0f))
            }
            val (left, top) = window.locationOnScreen
            val before = canvas.save()
            canvas.translate(left.toFloat(), top.toFloat())
            canvas.clipRect(0, 0, window.width, window.height)
            // No frame is ever drawn but this one, and a view's animation goes by the time of the frame.
            setField(getField<Any>(window, "mAttachInfo"), "mDrawingTime", SystemClock.uptimeMillis())
            window.draw(canvas)
            canvas.restoreToCount(before)
        }
        bitmap.setHasAlpha(false)
        return File(path).outputStream().use { bitmap.compress(Bitmap.CompressFormat.PNG, 0, it) }
            .also { bitmap.recycle() }
    }
}
