package dev.dshmobile.runtime.process

import android.app.SearchManager
import android.app.SearchableInfo
import android.opengl.GLSurfaceView
import android.util.Log
import android.view.SurfaceView
import android.view.View
import android.webkit.ValueCallback
import android.webkit.WebView
import android.widget.VideoView
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.shadows.ShadowSearchManager
import org.robolectric.shadows.ShadowSurfaceView
import org.robolectric.shadows.ShadowWebView

/** It is logged too, since the app may catch it. */
fun notModelled(what: String) = UnsupportedOperationException(logLimit(what))

fun logLimit(what: String): String = "The embedded phone does not model $what.".also { Log.e("EmbeddedPhone", it) }

/** One that is only made, and never shown or used, does no harm. */
@Implements(WebView::class)
open class PhoneWebView : ShadowWebView() {
    @Implementation
    fun onVisibilityChanged(changed: View, visibility: Int) {
        if (realView.isShown) refuse()
    }

    @Implementation
    override fun loadUrl(url: String?, headers: Map<String, String>?) = refuse()

    @Implementation
    override fun loadData(data: String?, type: String?, encoding: String?) = refuse()

    @Implementation
    override fun loadDataWithBaseURL(base: String?, data: String?, type: String?, encoding: String?, history: String?) =
        refuse()

    @Implementation
    override fun evaluateJavascript(script: String?, callback: ValueCallback<String>?) = refuse()

    private fun refuse(): Unit = throw notModelled("a WebView")
}

/** The rest of the screen works, so this is no crash. */
@Implements(SurfaceView::class)
open class PhoneSurfaceView : ShadowSurfaceView() {
    @Implementation
    override fun onAttachedToWindow() {
        logLimit("surfaces, so ${realView.javaClass.name} stays empty")
    }
}

@Implements(GLSurfaceView::class)
class PhoneGlView : PhoneSurfaceView()

@Implements(VideoView::class)
class PhoneVideoView : PhoneSurfaceView()

/** The phone has no search across apps. */
@Implements(SearchManager::class)
open class PhoneSearchManager : ShadowSearchManager() {
    @Implementation
    fun getSearchablesInGlobalSearch(): List<SearchableInfo> = emptyList()
}
