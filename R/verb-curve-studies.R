# From the arguments of a function that reads whole curves to a study for each curve.

own_curve_feature <- new_feature(
  "measure",
  "a single curve's thresholds",
  "[choose_threshold()], [precision_recall()]",
  needs = c("rows", "one estimate"),
  denies = "area",
  remedy = "Each part has its own curve. Give the scores as one data frame, and its parts as 'by'."
)

# Returns the `studies`, each of one marker and two classes, and perhaps with groups; their `keys`,
# a row for each; the `scale` of rates; which curves are `partial`; and a table's `whole` study.
curve_studies <- function(dots, frame, given, label) {
  refuse_layers(dots, own_curve_feature)
  if (holds_curves(frame$data)) {
    route_dots(dots, report = abort, own = argument_names(rlang::frame_fn(frame)))
    refuse_table_arguments(given)
    is_list <- is_result_list(frame$data)
    views <- if (is_list) as_views(frame$data, "curve") else list(as_view(frame$data, "curve"))
    return(list(
      studies = lapply(unname(views), function(view) require_thresholds(view, label)$study),
      keys = list2DF(compact(list(marker = names(views))), length(views)),
      scale = views[[1L]]$scale,
      partial = which(vapply(views, `[[`, NA, "is_partial"))
    ))
  }
  whole <- accuracy_study(dots, frame, given, needs_scores = TRUE)
  require_features(c(study_features(whole), list(own_curve_feature)))
  studies <- do.call(
    c,
    lapply(lapply(two_class_studies(whole), with_cases_in_time), marker_sets, FALSE)
  )
  keys_of <- function(one) {
    class <- if (!is.null(one$outcome$class)) whole$outcome$levels[one$outcome$class]
    list2DF(compact(list(time = one$outcome$horizon$times, marker = one$markers, class = class)))
  }
  list(
    studies = studies,
    keys = vctrs::vec_rbind(!!!lapply(studies, keys_of)),
    scale = 1,
    whole = whole
  )
}

# The usable rows of each group that has both classes, as studies with that group's `number`.
group_studies <- function(study) {
  if (!is.null(study[["curve"]]) || is.null(study$groups) && length(unusable_rows(study)) == 0L) {
    parts <- list(study)
  } else {
    used <- which(is_usable(study))
    rows <- split(used, factor(row_groups(study)[used], seq_len(group_count(study))))
    parts <- lapply(unname(rows), slice_study, study = with_groups(study, NULL))
  }
  Map(function(part, number) replace(part, "number", number), parts, seq_along(parts))
}

# What an `entry` of the core reads off a study's curve, or `NULL` if it lacks a class.
scan_curve <- function(entry, study, setting, owner) {
  found <- core(entry, at_horizon(study), setting)
  if (!is.null(study[["curve"]])) {
    check_unedited(list(study), found$area)
  }
  if (all(found$totals > 0)) {
    return(found)
  }
  warn("one_class", "The curve{owner} lacks cases or controls, and is left out.")
  NULL
}

# The name of one curve, from its group and the keys that tell it from the others, if there are any.
curve_name <- function(curves, at, part) {
  group <- if (!is.null(curves$whole$groups)) group_keys(curves$whole)[part$number, , drop = FALSE]
  keys <- curves$keys[at, , drop = FALSE]
  if (!is.null(curves$whole)) {
    keys <- keys[vapply(curves$keys, function(key) any(key != key[1L]), NA)]
  }
  group_labels(c(group, keys))
}

require_some_curve <- function(results) {
  if (length(results) == 0L) abort("one_class", "No curve has both cases and controls.")
}

curve_owner <- function(name) if (length(name) > 0L) paste(" of", quoted(name)) else ""
