# Runs a cell as Rscript would, but names the line of an error, and draws into $ASSAY_OUT.
local({
  file <- commandArgs(trailingOnly = TRUE)[1]

  devices <- 0
  options(device = function(...) {
    devices <<- devices + 1
    name <- sprintf("figure-%d-%%d.png", devices)
    folder <- gsub("%", "%%", Sys.getenv("ASSAY_OUT"), fixed = TRUE)
    grDevices::png(file.path(folder, name), width = 7, height = 4.5, units = "in", res = 144)
  })

  # The innermost call that stands in the cell, or else the statement.
  report <- function(statement) {
    line <- statement[1]
    for (call in sys.calls()) {
      at <- attr(call, "srcref")
      if (!is.null(at) && identical(attr(at, "srcfile")$filename, file)) line <- at[1]
    }
    cat("at ", file, ":", line, "\n", sep = "", file = stderr())
  }

  options(showErrorCalls = FALSE)
  code <- parse(file, keep.source = TRUE, encoding = "UTF-8")
  for (i in seq_along(code)) {
    withCallingHandlers({
      result <- withVisible(eval(code[[i]], globalenv()))
      # The number that dev.off() gives would spoil the cell's rows.
      closes <- is.call(code[[i]]) && identical(code[[i]][[1]], quote(dev.off))
      if (result$visible && !closes) print(result$value)
    }, error = function(e) report(attr(code, "srcref")[[i]]))
  }
})
