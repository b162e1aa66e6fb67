# R8's rules for the release build. Those for the manifest's components and the layouts' views are written by aapt2,
# and each library brings its own.

# A crash report can be retraced to its lines.
-keepattributes SourceFile, LineNumberTable

# The connection log names exceptions by their classes.
-keepnames class * extends java.lang.Throwable

# Libraries are compiled against these annotations, which do nothing on a phone.
-dontwarn androidx.annotation.**

-allowaccessmodification
-repackageclasses
