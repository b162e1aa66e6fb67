package dev.dshmobile.runtime.components

import android.view.View
import android.view.ViewGroup
import android.view.WindowManager
import android.view.WindowManagerGlobal
import android.view.WindowManagerImpl
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.shadows.ShadowWindowManagerImpl

/** A dialog belongs to an activity. It stays hidden while that is stopped, and is refused once that has gone. */
@Implements(WindowManagerImpl::class, isInAndroidSdk = false)
open class PhoneWindowManager : ShadowWindowManagerImpl() {
    @Implementation
    override fun addView(view: View, params: ViewGroup.LayoutParams) {
        super.addView(view, params)
        val token = (params as WindowManager.LayoutParams).token
        val owner = Activities.find(token.number ?: return)
        if (owner == null) {
            WindowManagerGlobal.getInstance().removeView(view, true)
            val problem = "Unable to add window -- token $token is not valid; is your activity running?"
            throw WindowManager.BadTokenException(problem)
        }
        owner.windowAdded(view)
    }
}
