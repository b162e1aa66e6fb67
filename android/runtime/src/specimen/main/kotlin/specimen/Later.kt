package specimen

import android.app.Activity
import android.app.AlarmManager
import android.app.PendingIntent
import android.app.job.JobInfo
import android.app.job.JobParameters
import android.app.job.JobScheduler
import android.app.job.JobService
import android.content.BroadcastReceiver
import android.content.ComponentName
import android.content.Context
import android.content.Intent
import android.content.pm.PackageManager
import android.net.ConnectivityManager
import android.net.Network
import android.net.NetworkCapabilities
import android.net.NetworkRequest
import android.os.Bundle
import android.os.PersistableBundle
import android.widget.Button
import android.widget.LinearLayout
import android.widget.NumberPicker

private const val HOUR_MS = 3_600_000L

/** Leaves work with the system. Its picker is made of virtual accessibility nodes. */
class Later : Activity() {
    private val alarms by lazy { getSystemService(AlarmManager::class.java)!! }
    private val jobs by lazy { getSystemService(JobScheduler::class.java)!! }
    private val bell by lazy { ComponentName(this, Bell::class.java) }
    private val inAnHour get() = System.currentTimeMillis() + HOUR_MS

    private val actions: Map<String, () -> Any?> = mapOf(
        "Alarms" to ::setAlarms,
        "Exact" to { alarms.setExact(AlarmManager.RTC, inAnHour, ring(0)!!) },
        "Job" to { jobs.schedule(job()) },
        "Unmetered" to ::awaitUnmetered,
        "Recall" to {
            val found = listOf(0, 1).map { ring(it, PendingIntent.FLAG_NO_CREATE) }
            found[1]?.cancel()
            "${found.map { it != null }} ${packageManager.getComponentEnabledSetting(bell)} " +
                jobs.allPendingJobs.map { it.extras.getString("word") }
        },
    )

    override fun onCreate(state: Bundle?) {
        super.onCreate(state)
        val column = LinearLayout(this).apply { orientation = LinearLayout.VERTICAL }
        column.fitsSystemWindows = true
        for ((name, action) in actions) {
            val button = Button(this).apply { isAllCaps = false }.also(column::addView)
            button.text = name
            button.setOnClickListener { report("$name: ${runCatching(action).getOrElse { it }}") }
        }
        val picker = NumberPicker(this).apply { maxValue = 9 }.also(column::addView)
        picker.setOnValueChangedListener { _, _, value -> report("picked $value") }
        setContentView(column)
    }

    private fun setAlarms() {
        val on = PackageManager.COMPONENT_ENABLED_STATE_ENABLED
        packageManager.setComponentEnabledSetting(bell, on, PackageManager.DONT_KILL_APP)
        listOf(0, 1).forEach { alarms.set(AlarmManager.RTC_WAKEUP, inAnHour, ring(it)!!) }
        alarms.setExact(AlarmManager.RTC, inAnHour, null, { report("listener rang") }, null)
    }

    private fun ring(code: Int, flags: Int = 0): PendingIntent? {
        val intent = Intent().setComponent(bell).putExtra("code", code)
        return PendingIntent.getBroadcast(this, code, intent, flags or PendingIntent.FLAG_IMMUTABLE)
    }

    private fun job() = JobInfo.Builder(7, ComponentName(this, Chore::class.java))
        .setRequiredNetworkType(JobInfo.NETWORK_TYPE_UNMETERED)
        .setExtras(PersistableBundle().apply { putString("word", "sweep") })
        .build()

    private fun awaitUnmetered() = getSystemService(ConnectivityManager::class.java)!!.registerNetworkCallback(
        NetworkRequest.Builder().addCapability(NetworkCapabilities.NET_CAPABILITY_NOT_METERED).build(),
        object : ConnectivityManager.NetworkCallback() {
            override fun onAvailable(network: Network) = report("unmetered came")

            override fun onLost(network: Network) = report("unmetered went")
        },
    )
}

class Bell : BroadcastReceiver() {
    override fun onReceive(context: Context, intent: Intent) = report("bell rang ${intent.getIntExtra("code", -1)}")
}

class Chore : JobService() {
    override fun onStartJob(job: JobParameters) = true.also { report("job began ${job.extras.getString("word")}") }

    override fun onStopJob(job: JobParameters) = true.also { report("job stopped ${job.stopReason}") }

    override fun onDestroy() = report("job's service ended")
}
