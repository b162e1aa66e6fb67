package dev.dshmobile.app.ui

import dev.dshmobile.app.MainActivity
import dev.dshmobile.app.Notice
import dev.dshmobile.app.R

/** The bar below every screen. */
class NoticeBar(private val activity: MainActivity) {
    private val view = activity.window.decorView.child(R.id.notice_bar)

    init {
        view.onTap(R.id.notice_close) { activity.app.notice.value = null }
        view.onTap(R.id.notice_settings) {
            activity.app.notice.value = null
            activity.pickers.notificationSettings()
        }
    }

    fun show(notice: Notice?) {
        val goodNews = notice == Notice.Plain.SAVED || notice == Notice.Plain.COPIED
        view.shown = notice != null
        view.background = activity.getDrawable(if (goodNews) R.drawable.panel else R.drawable.warning)
        view.label(R.id.notice).text = notice?.let { activity.describe(it) }
        view.child(R.id.notice_settings).shown = notice == Notice.Plain.ALERTS_BLOCKED
    }
}
