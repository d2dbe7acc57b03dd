package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/google/uuid"
	"golang.org/x/text/unicode/norm"

	"github.com/visto/visto/internal/lifecycle"
)

// This file is the search. A proposal's text is in one of two tables, until retention erases it:
//
//   - visto_texts has no index, so a write pays little for it. A search reads all of it.
//   - visto_search has an index of trigrams, which are runs of three characters. Texts are moved there in batches, once
//     their proposals have ended and can no longer change.
//
// One query reads both tables, so a search is never stale. The index only narrows: the text has the last word.

// foldText removes case and accents, so that "devolucion" finds "Devolución".
func foldText(text string) string {
	foldRune := func(r rune) rune {
		if r == 0 || r > unicode.MaxASCII && unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}
	return strings.Map(foldRune, norm.NFD.String(text))
}

var intoTexts = &insertion{
	into:       `visto_texts (seq, action, folded)`,
	onConflict: `ON CONFLICT (seq) DO UPDATE SET folded = excluded.folded`,
}

var jsonUnescaper = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// textRow has the arguments both as JSON writes them and as a person is shown them, where those differ.
func textRow(p storedProposal) []any {
	arguments := string(p.Arguments)
	texts := []string{p.Action, p.Proposer, p.Scope, p.Reason, arguments}
	if strings.Contains(arguments, `\"`) || strings.Contains(arguments, `\\`) {
		texts = append(texts, jsonUnescaper.Replace(arguments))
	}
	texts = append(texts, approvers(p.Proposal)...)
	return []any{p.seq, p.Action, foldText(strings.Join(texts, " "))}
}

// approvers names those who have edited the proposal or decided on it.
func approvers(p lifecycle.Proposal) []string {
	var names []string
	if p.EditedBy != "" {
		names = append(names, p.EditedBy)
	}
	for _, decision := range p.Decisions {
		names = append(names, decision.By)
	}
	return names
}

// A Title is what a schema calls an action, or one of its top-level fields. Titles are not stored with the proposals,
// so a search goes by those that the lists show today.
type Title struct {
	Action string
	// Field is empty for the action's own title.
	Field string
	Text  string
}

// matchSearch adds the conditions that each word of the query's search occurs in the proposal.
func (c *conditions) matchSearch(q Query, driver Driver) {
	var words []string
	for _, word := range searchWords(q.Search) {
		if uuid.Validate(word) != nil {
			words = append(words, word)
			continue
		}
		// An id finds its own proposal, and those that mention it.
		ownProposal := "SELECT seq FROM visto_proposals WHERE id = " + c.param(word)
		c.add("seq IN (" + ownProposal + " UNION ALL " + c.selectByIndex([]string{word}, nil, driver) + ")")
	}
	if len(words) == 0 {
		return
	}
	if !keepsFew(q.Filter) {
		c.add("seq IN (" + c.selectByIndex(words, q.Titles, driver) + ")")
		return
	}
	hasWords := c.hasWords(words, q.Titles)
	c.add(`coalesce(
		(SELECT ` + hasWords + ` FROM visto_texts t WHERE t.seq = visto_proposals.seq),
		(SELECT ` + hasWords + ` FROM visto_search WHERE rowid = visto_proposals.seq))`)
}

// searchWords leaves out the marks that people and lists put around a value, as in "Order: #8841 · Amount: 20".
func searchWords(search string) []string {
	var words []string
	for word := range strings.FieldsSeq(foldText(search)) {
		if word == "·" {
			continue
		}
		if bare := strings.TrimSuffix(strings.TrimPrefix(word, "#"), ":"); bare != "" {
			word = bare
		}
		words = append(words, word)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// everyText leaves out nothing, but has PostgreSQL find the rows by their key. After a backlog has been indexed, the
// table is nearly all empty pages, which it would otherwise read.
const everyText = `seq BETWEEN (SELECT min(seq) FROM visto_texts) AND (SELECT max(seq) FROM visto_texts)`

// selectByIndex returns a query for the numbers of the proposals that have all the words.
func (c *conditions) selectByIndex(words []string, titles []Title, driver Driver) string {
	hasWords := c.hasWords(words, titles)
	unindexed := "SELECT seq FROM visto_texts WHERE " + everyText + " AND " + hasWords
	indexed := "SELECT rowid FROM visto_search WHERE " + hasWords

	// A word of a title need not be in the text, so the index cannot be asked for it.
	isInTitle := func(word string) bool { return len(titlesWith(word, titles)) > 0 }
	keys := trigrams(strings.Join(slices.DeleteFunc(slices.Clone(words), isInTitle), " "))
	if len(keys) == 0 {
		return unindexed + " UNION ALL " + indexed
	}
	withKeys := indexed + " AND " + fmt.Sprintf(driver.HasTrigrams, c.param(strings.Join(keys, " ")))
	long := indexed + " AND " + fmt.Sprintf(driver.HasTrigrams, c.param(longTextKey))
	return unindexed + " UNION ALL " + withKeys + " UNION ALL " + long
}

// hasWords returns the condition that each word is in a row's text, or in a title with which the row is shown.
func (c *conditions) hasWords(words []string, titles []Title) string {
	var checks []string
	for _, word := range words {
		ways := []string{c.textContains(word)}
		for _, title := range titlesWith(word, titles) {
			way := "action = " + c.param(title.Action)
			if title.Field != "" {
				way += " AND " + c.textContains(`"`+foldText(title.Field)+`":`)
			}
			ways = append(ways, way)
		}
		checks = append(checks, "("+strings.Join(ways, " OR ")+")")
	}
	return strings.Join(checks, " AND ")
}

var likeEscaper = strings.NewReplacer("!", "!!", "%", "!%", "_", "!_")

func (c *conditions) textContains(part string) string {
	return "folded LIKE " + c.param("%"+likeEscaper.Replace(part)+"%") + " ESCAPE '!'"
}

// titlesWith returns the titles that have a word. A field's title must have the whole word, or a single letter would
// make a condition of nearly every field.
func titlesWith(word string, titles []Title) []Title {
	var found []Title
	for _, title := range titles {
		if title.Field == "" && strings.Contains(foldText(title.Text), word) {
			found = append(found, title)
		}
		if title.Field != "" && slices.Contains(searchWords(title.Text), word) {
			found = append(found, title)
		}
	}
	return found
}

const (
	// trigramKeys is how many keys there are of three letters or digits.
	trigramKeys = 36 * 36 * 36

	// A text with more keys than mostKeys is indexed under longTextKey alone, and every search reads it. SQLite clears
	// a text's keys one by one, so erasing an attachment would otherwise hold the lock for seconds.
	mostKeys    = 2048
	longTextKey = "long"
)

// trigrams returns the keys of the trigrams in a text's words. It is part of the database's format. Many trigrams share
// each key, so a key spells no text. That matters on PostgreSQL, whose index keeps a key even when the last row that
// had it is gone.
func trigrams(folded string) []string {
	var hashes []int64
	for word := range strings.FieldsFuncSeq(folded, endsTrigrams) {
		runes := []rune(word)
		for i := 2; i < len(runes); i++ {
			hash := int64(runes[i-2])*37*37 + int64(runes[i-1])*37 + int64(runes[i])
			hashes = append(hashes, hash%trigramKeys)
		}
	}
	slices.Sort(hashes)
	var keys []string
	for _, hash := range slices.Compact(hashes) {
		keys = append(keys, strconv.FormatInt(hash, 36))
	}
	return keys
}

// endsTrigrams keeps JSON's punctuation out of the index, since nearly every text has it.
func endsTrigrams(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`{}[]":,`, r) }

const (
	// A batch for the index is full at either limit. Less than a batch is quicker to read than to index.
	textsPerBatch     = 256
	textBytesPerBatch = 64 << 10

	indexEvery = time.Second
)

// keepIndexing moves texts to the index until the store closes. It gives way to callers: while they are writing, it
// takes one batch a second, and otherwise the lock is free for half of the time.
func (s *Store) keepIndexing(ctx context.Context) {
	// caughtUpAt is the size of the log when there was last nothing to index.
	caughtUpAt := int64(-1)
	wasFailing := false
	for pause := indexEvery; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		pause = indexEvery
		logSize := s.followed.Load()
		if logSize == caughtUpAt {
			continue
		}
		began := time.Now()
		indexed, err := s.IndexBatch(ctx)
		if err != nil && !wasFailing && ctx.Err() == nil {
			s.warn("texts are not being indexed, so searches will get slower", err)
		}
		wasFailing = err != nil
		switch {
		case err != nil:
			// Searches still find these texts, and the next turn tries again.
		case !indexed:
			caughtUpAt = logSize
		case s.followed.Load() == logSize:
			pause = time.Since(began)
		}
	}
}

var intoSearch = &insertion{into: `visto_search (rowid, action, folded, trigrams)`}

// IndexBatch moves the oldest texts of ended proposals to the index, if there are enough to fill a batch. That is one
// commit, so a crash leaves each text in one table or the other.
func (s *Store) IndexBatch(ctx context.Context) (indexed bool, err error) {
	batch, err := s.nextBatchToIndex(ctx)
	if err != nil || len(batch) == 0 {
		return false, err
	}
	err = s.Write(ctx, func(ctx context.Context, tx *Tx) error {
		// The texts are read under the lock, so none is indexed that has been erased or moved meanwhile.
		var c conditions
		c.add("seq IN " + list(&c, batch))
		query := `DELETE FROM visto_texts` + c.where() + ` RETURNING seq, action, folded`
		rows, err := all(ctx, tx.db, scanSearchRow, query, c.args...)
		if err != nil {
			return err
		}
		return tx.send(ctx, intoSearch.statements(rows, tx.database.driver)...)
	})
	return err == nil, err
}

// nextBatchToIndex returns a full batch, or nothing.
func (r Reader) nextBatchToIndex(ctx context.Context) ([]int64, error) {
	const query = `SELECT seq, octet_length(folded) FROM visto_texts t
		WHERE (SELECT ended_at FROM visto_proposals p WHERE p.seq = t.seq) IS NOT NULL ORDER BY seq LIMIT $1`
	sizes, err := all(ctx, r.db, scanSize, query, textsPerBatch)
	if err != nil {
		return nil, err
	}
	batch := fitPage(sizes, textBytesPerBatch)
	if len(batch) < textsPerBatch && len(batch) == len(sizes) {
		return nil, nil
	}
	return batch, nil
}

func scanSearchRow(from row) ([]any, error) {
	var seq int64
	var action, folded string
	if err := from.Scan(&seq, &action, &folded); err != nil {
		return nil, err
	}
	keys := trigrams(folded)
	if len(keys) > mostKeys {
		keys = []string{longTextKey}
	}
	return []any{seq, action, folded, strings.Join(keys, " ")}, nil
}

// setUpSearch is the part of the migration to format 9 that the shared SQL cannot do. It leaves the index empty, to be
// filled in the background, and reads the proposals a few at a time.
func setUpSearch(ctx context.Context, tx *sql.Tx, driver Driver) error {
	if _, err := tx.ExecContext(ctx, driver.CreateSearch); err != nil {
		return err
	}
	const query = selectProposals + ` WHERE seq > $1 ORDER BY seq LIMIT $2`
	reader := Reader{decoded: new(decodeCache)}
	for after := int64(0); ; {
		page, err := all(ctx, tx, reader.scanUnlessDamaged, query, after, recordsPerRead)
		if err != nil || len(page) == 0 {
			return err
		}
		var rows [][]any
		for _, p := range page {
			if p.ID != "" && !p.Erased {
				rows = append(rows, textRow(p))
			}
		}
		if err := execAll(ctx, tx, intoTexts.statements(rows, driver)); err != nil {
			return err
		}
		after = page[len(page)-1].seq
	}
}
