package dev.dshmobile.runtime.components

import org.robolectric.annotation.Implements
import org.robolectric.shadows.ShadowContextWrapper
import org.robolectric.shadows.ShadowViewGroup

// Each of these takes the place of a shadow that only keeps notes for a test, so that Android's own class runs.

@Implements(className = "android.app.ActivityGroup")
class RealActivityGroup : PhoneActivity()

@Implements(className = "android.app.TabActivity")
class RealTabActivity : PhoneActivity()

@Implements(className = "android.app.ActivityManagerNative")
class RealActivityManagerNative

@Implements(className = "android.app.Service")
open class PhoneService : ShadowContextWrapper()

@Implements(className = "android.content.BroadcastReceiver")
class RealReceiver

@Implements(className = "android.content.BroadcastReceiver\$PendingResult")
class RealPendingResult

@Implements(className = "android.provider.Settings\$Global")
class RealGlobalSettings

@Implements(className = "android.provider.Settings\$Secure")
class RealSecureSettings

@Implements(className = "android.widget.Filter")
class RealFilter

@Implements(className = "android.widget.TabHost")
class RealTabHost : ShadowViewGroup()

@Implements(className = "android.widget.TabHost\$TabSpec")
class RealTabSpec

@Implements(className = "android.widget.ViewAnimator")
class RealViewAnimator : ShadowViewGroup()
