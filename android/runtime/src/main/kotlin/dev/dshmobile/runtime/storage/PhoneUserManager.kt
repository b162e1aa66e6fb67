package dev.dshmobile.runtime.storage

import android.os.UserManager
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.shadows.ShadowUserManager

/** No app runs before the unlock, so its storage is always open. */
@Implements(UserManager::class)
open class PhoneUserManager : ShadowUserManager() {
    @Implementation
    fun isUserUnlockingOrUnlocked(user: Int): Boolean = true
}
