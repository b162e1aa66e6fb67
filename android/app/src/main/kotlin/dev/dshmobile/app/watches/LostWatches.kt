package dev.dshmobile.app.watches

import dev.dshmobile.app.storage.Store
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.launch

/**
 * For a process that starts with damaged records, perhaps with nobody looking at the app. [deviceId] is null if the
 * phone is not paired, or no longer knows that it is.
 */
fun CoroutineScope.reportLostWatches(book: Store<WatchBook>, bookDamaged: Boolean, deviceId: String?, shade: Shade?) {
    if (!bookDamaged && (deviceId != null || !book.value.hasWork)) return
    // Nothing would take them away once they are answered.
    shade?.withdrawQuestions()
    shade?.post(Stop(Stop.Reason.DAMAGED, book.value.watches))
    // It differs from the empty book, so it is written over the damaged file and the next process says nothing.
    launch { book.update { WatchBook(deviceId.orEmpty()) } }
}
