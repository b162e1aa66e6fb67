package dev.dshmobile.runtime.screen

import android.content.ClipData
import android.content.ClipDescription
import android.content.ClipboardManager
import dev.dshmobile.runtime.link.SystemLink
import dev.dshmobile.runtime.process.Binding
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.shadows.ShadowClipboardManager

/** The system keeps a clip's text, so that it outlives the process and reaches other apps. */
@Implements(ClipboardManager::class)
open class PhoneClipboard : ShadowClipboardManager() {
    @Implementation
    override fun setPrimaryClip(clip: ClipData?) {
        SystemLink.tell("set_clipboard", "text" to textOf(clip))
        super.setPrimaryClip(clip)
    }

    @Implementation
    override fun clearPrimaryClip() = setPrimaryClip(null)

    @Implementation
    override fun getPrimaryClip(): ClipData? {
        val text = (if (Binding.done) SystemLink.call("clipboard") as? String else null) ?: return null
        return super.getPrimaryClip()?.takeIf { textOf(it) == text } ?: ClipData.newPlainText(null, text)
    }

    @Implementation
    override fun getPrimaryClipDescription(): ClipDescription? = getPrimaryClip()?.description

    @Implementation
    override fun hasPrimaryClip(): Boolean = getPrimaryClip() != null

    private fun textOf(clip: ClipData?): String? =
        clip?.getItemAt(0)?.let { it.text ?: it.uri ?: it.intent?.toUri(0) }?.toString()
}
