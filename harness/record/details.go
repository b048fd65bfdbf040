package record

// ReadDetails takes the raw replies and traces from the run's file. A running run writes them there,
// and keeps few of them in memory.
func (r *Run) ReadDetails(path string) error {
	lacking := map[Slot]*Trial{}
	for i := range r.Trials {
		if r.Trials[i].DetailsInFile {
			lacking[r.Trials[i].Slot()] = &r.Trials[i]
		}
	}
	if len(lacking) == 0 || path == "" {
		return nil
	}
	_, err := read(path, func(_ *Run, entry line) {
		if entry.Trial == nil {
			return
		}
		if trial := lacking[entry.Trial.Slot()]; trial != nil {
			trial.Raw, trial.Task, trial.DetailsInFile = entry.Trial.Raw, entry.Trial.Task, false
		}
	})
	return err
}

// DropDetails frees the memory of a trial that has been written. A task that missed keeps its trace,
// since advice is drawn from it.
func (t *Trial) DropDetails() {
	t.DetailsInFile = t.Raw != "" || t.Task != nil
	t.Raw = ""
	if t.Passed() {
		t.Task = nil
	}
}
