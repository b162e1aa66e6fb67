# Folding phones bring these classes, and androidx.window looks for them before it uses them.
-dontwarn androidx.window.extensions.**
-dontwarn androidx.window.sidecar.**
