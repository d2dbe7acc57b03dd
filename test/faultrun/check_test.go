package faultrun

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/anishathalye/porcupine"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
)

// The violations.
const (
	unapproved  = "ran without a valid approval of those bytes"
	twice       = "ran twice"
	lost        = "lost something that was acknowledged"
	unfinished  = "never ended"
	nonlinear   = "has a history that is not linearizable"
	unverifying = "the log does not verify"
)

// check returns each kind of violation with one example.
func (e *evidence) check() map[string]string {
	found := map[string]string{}
	if e.logFault != "" {
		found[unverifying] = e.logFault
	}
	for id, h := range e.histories {
		for violation, occurred := range map[string]bool{
			unapproved: slices.ContainsFunc(h.hits, h.isUnapproved),
			twice:      len(h.hits) > 1,
			lost:       h.hasLoss(),
			unfinished: h.final.ID != "" && h.final.State.Open() && h.final.State != approval.Unknown,
			nonlinear:  !porcupine.CheckOperations(model(quorums[h.action]), h.timeline()),
		} {
			if occurred && found[violation] == "" {
				found[violation] = fmt.Sprintf("%s: %s, %+v, hits %+v, log %v",
					id, h.final.State, h.operations, h.hits, slices.Sorted(maps.Keys(h.logged)))
			}
		}
	}
	return found
}

// isUnapproved goes by what the clients sent and were shown, not by anything that Visto says.
func (h *history) isUnapproved(run hit) bool {
	approvers := map[string]bool{}
	for _, op := range h.operations {
		mayHaveLanded := op.code == "" || op.code == approval.ErrUnavailable
		if op.kind == "approve" && op.digest == run.digest && op.call < run.at && mayHaveLanded {
			approvers[op.by] = true
		}
	}
	return len(approvers) < max(quorums[h.action], 1) || h.shown[run.digest] != run.body || h.reshown
}

// hasLoss reports whether something that a client or the target saw is missing from what is stored.
func (h *history) hasLoss() bool {
	state, ran := h.final.State, len(h.hits) > 0
	switch {
	case h.logged["proposed 1 bot"] != 1, h.final.ID == "":
		return true
	case state == approval.Succeeded && !ran, h.reported && state != approval.Succeeded:
		return true
	case ran && !slices.Contains([]approval.State{approval.Succeeded, approval.Unknown, approval.Running}, state):
		return true
	}
	return slices.ContainsFunc(h.operations, func(op operation) bool {
		record := map[string]string{
			"approve": fmt.Sprint(auditlog.Approved, " ", op.revision),
			"reject":  fmt.Sprint(auditlog.Rejected, " ", op.revision),
			"revise":  fmt.Sprint(auditlog.Revised, " ", op.revision+1),
			"cancel":  fmt.Sprint(auditlog.Canceled, " ", h.final.Revision),
			"claim":   fmt.Sprint(auditlog.Claimed, " ", h.final.Revision),
		}[op.kind]
		return op.code == "" && h.logged[record+" "+op.by] != 1
	})
}

// phase puts together the states that follow a start.
func phase(state approval.State) approval.State {
	if slices.Contains([]approval.State{approval.Succeeded, approval.Failed, approval.Unknown}, state) {
		return approval.Running
	}
	return state
}

// timeline adds the gate's own start, at some time before the target saw it, and a last read.
func (h *history) timeline() (timeline []porcupine.Operation) {
	lastRead := operation{
		kind:     "read",
		by:       string(phase(h.final.State)),
		revision: h.final.Revision,
		call:     h.finalAt,
		ret:      h.finalAt + 1,
	}
	operations := append(slices.Clone(h.operations), lastRead)
	if phase(h.final.State) == approval.Running && !h.final.Claimable {
		start := operation{kind: "claim", ret: h.finalAt}
		if len(h.hits) > 0 {
			start.ret = h.hits[0].at
		}
		operations = append(operations, start)
	}
	for _, op := range operations {
		timeline = append(timeline, porcupine.Operation{Input: op, Call: op.call, Return: op.ret})
	}
	return timeline
}

// A modelState is the lifecycle, written again from its description.
type modelState struct {
	state     approval.State
	revision  int
	approvers string
}

func model(quorum int) porcupine.Model {
	return porcupine.Model{
		Init: func() any { return modelState{state: approval.Pending, revision: 1} },
		Step: func(state, input, _ any) (bool, any) {
			before, op := state.(modelState), input.(operation)
			if op.kind == "read" {
				return string(before.state) == op.by && before.revision == op.revision, before
			}
			after, code := before.after(op, quorum)
			// One whose fate is unknown has no end, so it can also be put after the last read.
			return code == op.code || op.code == approval.ErrUnavailable, after
		},
	}
}

func (s modelState) after(op operation, quorum int) (modelState, approval.Code) {
	unstarted := s.state == approval.Pending || s.state == approval.Approved
	allowed := map[string]bool{
		"approve": s.state == approval.Pending,
		"reject":  s.state == approval.Pending,
		"revise":  unstarted,
		"cancel":  unstarted,
		"claim":   s.state == approval.Approved,
	}[op.kind]
	switch {
	case !allowed:
		return s, approval.ErrWrongState
	case op.kind == "cancel":
		s.state = approval.Canceled
	case op.kind == "claim":
		s.state = approval.Running
	case op.revision != s.revision:
		return s, approval.ErrStaleDigest
	case op.kind == "revise":
		s = modelState{state: approval.Pending, revision: s.revision + 1}
	case op.kind == "reject":
		s.state = approval.Rejected
	case strings.Contains(s.approvers, op.by):
		return s, approval.ErrWrongState
	default:
		s.approvers += op.by + " "
		if strings.Count(s.approvers, " ") == quorum {
			s.state = approval.Approved
		}
	}
	return s, ""
}
