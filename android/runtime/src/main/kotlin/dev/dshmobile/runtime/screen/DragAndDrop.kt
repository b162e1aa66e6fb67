package dev.dshmobile.runtime.screen

import android.content.ClipData
import android.graphics.PointF
import android.os.Binder
import android.view.DragEvent
import android.view.View
import org.robolectric.util.ReflectionHelpers

/** The window manager's part in `View.startDragAndDrop`, among one app's windows. No shadow is drawn. */
object DragAndDrop {
    private var windows = emptyList<View>()
    private var under: View? = null
    private var data: ClipData? = null
    private var place = PointF()

    /** Takes the place of the view's own method, which wants a surface. It fails when no finger is down. */
    @JvmStatic
    fun start(view: View, clip: ClipData?, shadow: View.DragShadowBuilder?, localState: Any?, flags: Int): Boolean {
        val root = view.viewRootImpl ?: return false
        place = Touches.intercept() ?: return false
        data = clip
        ReflectionHelpers.setField(root, "mLocalDragState", localState)
        ReflectionHelpers.setField(ReflectionHelpers.getField<Any>(root, "mAttachInfo"), "mDragToken", Binder())
        windows = Display.windows.onEach { it.tell(DragEvent.ACTION_DRAG_STARTED) }
        follow(place, lifted = false)
        return true
    }

    fun follow(point: PointF, lifted: Boolean) {
        if (windows.isEmpty()) return
        place = point
        val window = Touches.windowAt(point)?.takeIf { it in windows }
        if (window !== under) under?.tell(DragEvent.ACTION_DRAG_EXITED)
        under = window
        window?.tell(if (lifted) DragEvent.ACTION_DROP else DragEvent.ACTION_DRAG_LOCATION)
        if (lifted && window == null) end(dropped = false)
    }

    fun end(dropped: Boolean) {
        windows.forEach { it.tell(DragEvent.ACTION_DRAG_ENDED, dropped) }
        windows = emptyList()
        under = null
    }

    private fun View.tell(action: Int, result: Boolean = false) {
        val clip = data.takeIf { action == DragEvent.ACTION_DROP }
        val (x, y) = place.x - frame.left to place.y - frame.top
        viewRootImpl?.dispatchDragEvent(
            DragEvent.obtain(action, x, y, 0f, 0f, 0, 0, null, data?.description, clip, null, null, result),
        )
    }
}
