import android.app.Activity
import org.junit.Assert.assertFalse
import org.junit.Test
import org.junit.runner.RunWith
import org.robolectric.Robolectric
import org.robolectric.RobolectricTestRunner

/** The yardstick of `dshm-e2e bench`: the app's first screen on Robolectric as it comes, with nothing of our runtime. */
@RunWith(RobolectricTestRunner::class)
class DefaultStart {
    @Test
    fun showsTheFirstScreen() {
        val main = Class.forName("dev.dshmobile.app.MainActivity").asSubclass(Activity::class.java)
        assertFalse(Robolectric.buildActivity(main).setup().get().isFinishing)
    }
}
