package example.outbox

import android.content.Context
import androidx.work.BackoffPolicy
import androidx.work.Constraints
import androidx.work.NetworkType
import androidx.work.OneTimeWorkRequestBuilder
import androidx.work.WorkInfo
import androidx.work.WorkManager
import androidx.work.workDataOf
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.map
import java.time.Duration

data class Note(val text: String, val sent: Boolean)

/** The notes, newest first. WorkManager's database is their only store: each is a piece of work, with its text in a tag. */
class Outbox(context: Context) {
    private val work = WorkManager.getInstance(context)

    val notes: Flow<List<Note>> =
        work.getWorkInfosByTagFlow(SendWorker::class.java.name).map { all ->
            all.sortedByDescending {
                it.tagged(TIME)
            }.map { Note(it.tagged(TEXT), it.state == WorkInfo.State.SUCCEEDED) }
        }

    fun send(text: String) {
        val request =
            OneTimeWorkRequestBuilder<SendWorker>()
                .setInputData(workDataOf(SendWorker.TEXT to text))
                .setConstraints(Constraints(requiredNetworkType = NetworkType.CONNECTED))
                .setBackoffCriteria(BackoffPolicy.LINEAR, Duration.ofSeconds(10))
                .addTag(TEXT + text)
                .addTag(TIME + System.currentTimeMillis())
        work.enqueue(request.build())
    }

    private fun WorkInfo.tagged(prefix: String) = tags.first { it.startsWith(prefix) }.removePrefix(prefix)

    private companion object {
        const val TEXT = "text:"
        const val TIME = "time:"
    }
}
