package dev.dshmobile.runtime.screen

import android.graphics.Canvas
import android.os.Handler
import android.os.Looper
import android.view.Choreographer
import android.view.View
import org.robolectric.util.ReflectionHelpers

/** A view changes at once. Compose changes in the next frame, and lays out only as it draws. */
object Frames {
    /** An animation may ask for frames without end. */
    private const val MOST_FRAMES = 4
    private val main = Handler(Looper.getMainLooper())

    /** Robolectric's frames draw nothing, and so move no scrolling on either. */
    fun draw(host: View) {
        host.computeScroll()
        host.draw(Canvas())
    }

    /** Goes on at once in an app that has only views. */
    fun whenStill(framesLeft: Int = MOST_FRAMES, then: () -> Unit) {
        val hosts = Hierarchy.virtualHosts.onEach(::draw)
        val frames = Choreographer.getInstance()
        if (hosts.isEmpty() || framesLeft == 0 || !ReflectionHelpers.getField<Boolean>(frames, "mFrameScheduled")) {
            then()
        } else {
            frames.postFrameCallback { main.post { whenStill(framesLeft - 1, then) } }
        }
    }
}
