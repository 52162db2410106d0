# SAVER (Huang et al. 2018) at its defaults, on counts. The files are those of exchange.py.
arguments <- commandArgs(trailingOnly = TRUE)
counts <- methods::as(Matrix::t(Matrix::readMM(file.path(arguments[1], "counts.mtx"))), "CsparseMatrix")
depth <- utils::read.delim(file.path(arguments[1], "spots.tsv"))$depth
dimnames(counts) <- list(paste0("g", seq_len(nrow(counts))), paste0("s", seq_len(ncol(counts))))

set.seed(0)
cores <- as.integer(Sys.getenv("OMP_NUM_THREADS", "1"))
seen <- Matrix::colSums(counts) > 0 # SAVER drops empty spots
relative_depth <- depth[seen] / mean(depth[seen])
seconds <- system.time(
  estimate <- SAVER::saver(counts[, seen], ncores = cores, size.factor = relative_depth, estimates.only = TRUE)
)[["elapsed"]]

# The estimates are counts at the mean depth. Genes x spots by column is spots x genes by row.
cpm <- matrix(0, nrow(counts), ncol(counts))
cpm[, seen] <- estimate * 1e6 / mean(depth[seen])
writeBin(c(seconds, as.vector(cpm)), arguments[2], size = 4, endian = "little")
