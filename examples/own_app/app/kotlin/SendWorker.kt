package example.outbox

import android.content.Context
import androidx.work.Worker
import androidx.work.WorkerParameters
import java.io.IOException

class SendWorker(context: Context, parameters: WorkerParameters) : Worker(context, parameters) {
    override fun doWork(): Result = try {
        Server(applicationContext).put(id.toString(), checkNotNull(inputData.getString(TEXT)))
        Result.success()
    } catch (_: IOException) {
        Result.retry()
    }

    companion object {
        const val TEXT = "text"
    }
}
