package example.outbox

import android.content.Intent
import android.os.Bundle
import androidx.activity.ComponentActivity
import androidx.activity.compose.setContent
import androidx.compose.foundation.layout.Arrangement
import androidx.compose.foundation.layout.Column
import androidx.compose.foundation.layout.Row
import androidx.compose.foundation.layout.fillMaxWidth
import androidx.compose.foundation.layout.padding
import androidx.compose.foundation.layout.safeDrawingPadding
import androidx.compose.foundation.lazy.LazyColumn
import androidx.compose.foundation.lazy.items
import androidx.compose.material3.Button
import androidx.compose.material3.ListItem
import androidx.compose.material3.MaterialTheme
import androidx.compose.material3.OutlinedButton
import androidx.compose.material3.OutlinedTextField
import androidx.compose.material3.Text
import androidx.compose.runtime.Composable
import androidx.compose.runtime.collectAsState
import androidx.compose.runtime.getValue
import androidx.compose.runtime.mutableStateOf
import androidx.compose.runtime.saveable.rememberSaveable
import androidx.compose.runtime.setValue
import androidx.compose.ui.Modifier
import androidx.compose.ui.platform.testTag
import androidx.compose.ui.semantics.semantics
import androidx.compose.ui.semantics.testTagsAsResourceId
import androidx.compose.ui.unit.dp

class MainActivity : ComponentActivity() {
    override fun onCreate(savedInstanceState: Bundle?) {
        super.onCreate(savedInstanceState)
        val outbox = Outbox(this)
        val server = Server(this)
        setContent {
            MaterialTheme {
                OutboxScreen(outbox, server, onWatch = {
                    startForegroundService(Intent(this, CountService::class.java))
                })
            }
        }
    }
}

@Composable
private fun OutboxScreen(outbox: Outbox, server: Server, onWatch: () -> Unit) {
    var address by rememberSaveable { mutableStateOf(server.address) }
    var draft by rememberSaveable { mutableStateOf("") }
    val notes by outbox.notes.collectAsState(emptyList())

    // With this, Appium sees each test tag as a resource id.
    val tagged = Modifier.semantics { testTagsAsResourceId = true }
    Column(tagged.safeDrawingPadding().padding(16.dp), Arrangement.spacedBy(12.dp)) {
        Field("Server", "server", address) {
            address = it
            server.address = it
        }
        Field("Note", "note", draft) { draft = it }
        Row(horizontalArrangement = Arrangement.spacedBy(12.dp)) {
            val send = {
                outbox.send(draft)
                draft = ""
            }
            Button(send, Modifier.testTag("send"), enabled = draft.isNotBlank()) { Text("Send") }
            OutlinedButton(onWatch, Modifier.testTag("watch")) { Text("Watch the server") }
        }
        LazyColumn(Modifier.testTag("notes")) {
            items(notes) { note ->
                ListItem({ Text(note.text) }, trailingContent = { Text(if (note.sent) "Sent" else "Waiting") })
            }
        }
    }
}

@Composable
private fun Field(label: String, tag: String, value: String, onChange: (String) -> Unit) =
    OutlinedTextField(value, onChange, Modifier.fillMaxWidth().testTag(tag), label = { Text(label) }, singleLine = true)
