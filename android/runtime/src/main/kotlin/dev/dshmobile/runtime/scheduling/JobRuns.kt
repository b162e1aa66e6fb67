package dev.dshmobile.runtime.scheduling

import android.app.job.IJobCallback
import android.app.job.IJobService
import android.app.job.JobParameters
import android.app.job.JobService
import dev.dshmobile.runtime.components.PhoneService
import dev.dshmobile.runtime.components.Services
import dev.dshmobile.runtime.link.SystemLink
import dev.dshmobile.runtime.link.stringOrNull
import dev.dshmobile.runtime.network.Connectivity
import org.json.JSONObject
import org.robolectric.annotation.Implements

/** The jobs that are running in this process. The system binds to a job's service before it starts the job. */
object JobRuns {
    private class Run(val engine: IJobService, val parameters: JobParameters)

    private val runs = HashMap<Int, Run>()

    fun start(arguments: JSONObject) {
        val token = arguments.getInt("token")
        val request = arguments.getJSONObject("job")
        val job = request.toJob()
        val engine = IJobService.Stub.asInterface(Services.binder(job.service.className))
        val parameters = JobParameters(
            callback(token).asBinder(), request.stringOrNull("namespace"), job.id, job.extras, job.transientExtras,
            job.clipData, job.clipGrantFlags, arguments.getBoolean("overdue"), job.isExpedited, false, null, null,
            Connectivity.route?.network.takeIf { job.requiredNetwork != null },
        )
        runs.getOrPut(token) { Run(engine, parameters) }.engine.startJob(parameters)
    }

    fun stop(arguments: JSONObject) {
        val run = runs[arguments.getInt("token")] ?: return
        run.parameters.setStopReason(arguments.getInt("reason"), JobParameters.INTERNAL_STOP_REASON_UNKNOWN, null)
        run.engine.stopJob(run.parameters)
    }

    private fun callback(token: Int) = binderOf<IJobCallback>(
        "acknowledgeStartMessage" to { (_, ongoing) -> if (ongoing == false) finish(token, reschedule = false) },
        "acknowledgeStopMessage" to { (_, reschedule) -> finish(token, reschedule == true) },
        "jobFinished" to { (_, reschedule) -> finish(token, reschedule == true) },
        // Such a job runs into its time limit.
        "handleAbandonedJob" to {},
    )

    private fun finish(token: Int, reschedule: Boolean) {
        if (runs.remove(token) != null) SystemLink.tell("job_finished", "token" to token, "reschedule" to reschedule)
    }
}

/** Takes the place of Robolectric's shadow, which would keep `jobFinished` to itself. */
@Implements(JobService::class)
class PhoneJobService : PhoneService()
