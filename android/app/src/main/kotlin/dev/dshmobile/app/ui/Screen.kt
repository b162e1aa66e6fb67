package dev.dshmobile.app.ui

import android.view.View
import dev.dshmobile.app.MainActivity
import dev.dshmobile.app.R
import kotlinx.coroutines.CoroutineScope

abstract class Screen(protected val activity: MainActivity, layout: Int) {
    val view: View = activity.layoutInflater.inflate(layout, activity.findViewById(R.id.screen), false)

    /**
     * Called each time the screen becomes visible. [scope] is cancelled when it no longer is. A frame may come
     * ahead of any coroutine, so a button that the layout offers and the state may disable is set before this returns.
     */
    abstract fun start(scope: CoroutineScope)
}
