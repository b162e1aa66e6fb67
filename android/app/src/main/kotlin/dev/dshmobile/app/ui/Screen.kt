package dev.dshmobile.app.ui

import android.view.View
import dev.dshmobile.app.MainActivity
import dev.dshmobile.app.R
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.conflate
import kotlinx.coroutines.flow.merge
import kotlinx.coroutines.launch

abstract class Screen(protected val activity: MainActivity, layout: Int) {
    val view: View = activity.layoutInflater.inflate(layout, activity.findViewById(R.id.screen), false)

    /** Whatever [show] reads. */
    protected open val changes: List<Flow<*>> get() = emptyList()

    /** Called each time the screen becomes visible. [scope] is cancelled when it no longer is. */
    fun start(scope: CoroutineScope) {
        work(scope)
        // A frame may come ahead of any coroutine, and would offer the layout's buttons whatever the state.
        show()
        scope.launch { changes.merge().conflate().collect { show() } }
    }

    /** Makes the views match the state. */
    protected open fun show() = Unit

    /** Launches what runs while the screen is visible. */
    protected open fun work(scope: CoroutineScope) = Unit
}
