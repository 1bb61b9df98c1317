# Turns gcov's summary into a line for each file and each top folder. Fails if a folder is below the least share.
BEGIN { FS = "[':% ]+"; LEAST_PERCENT = 85 }
/^File / { file = $2 }
/^Lines executed/ && file {
    printf "%6.2f %% of %5d  %s\n", $3, $5, file
    folder = substr(file, 1, index(file, "/"))
    covered[folder] += $3 * $5
    lines[folder] += $5
    file = ""
}
END {
    split("compiler/ runtime/", folders, " ")
    for (i = 1; i in folders; i++) {
        percent = lines[folders[i]] ? covered[folders[i]] / lines[folders[i]] : 0
        printf "%6.2f %% of %5d  %s\n", percent, lines[folders[i]], folders[i]
        if (percent < LEAST_PERCENT) has_failed = 1
    }
    exit has_failed
}
