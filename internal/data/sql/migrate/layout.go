package migrate

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/ripple-graph/ripple/internal/data/sql/schema"
)

// Up returns a .sql file's text with its way down blanked out, so that offsets hold, and reports
// whether a migration tool's comment marks the file as a migration.
func Up(text string) (up string, marked bool) {
	var blanked []byte
	down, offset := false, 0
	for line := range strings.Lines(text) {
		switch directive(line) {
		case "+gooseup", "+migrateup", "migrate:up", "!ups", "up", "upmigration":
			down, marked = false, true
		case "+goosedown", "+migratedown", "migrate:down", "!downs", "//@undo", "createabove/dropbelow", "downmigration":
			down, marked = true, true
		case "down":
			down = marked
		case "liquibaseformattedsql":
			marked = true
		}
		if down {
			if blanked == nil {
				blanked = []byte(text)
			}
			copy(blanked[offset:], strings.Repeat(" ", len(strings.TrimSuffix(line, "\n"))))
		}
		offset += len(line)
	}
	if blanked != nil {
		text = string(blanked)
	}
	return text, marked
}

// directive returns the words of a comment line, in lower case and without spaces or options.
func directive(line string) string {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "--") && !strings.HasPrefix(line, "#") {
		return ""
	}
	words := strings.Fields(strings.ToLower(strings.Trim(line, "-# ")))
	words = slices.DeleteFunc(words, func(w string) bool { return strings.Contains(w, "transaction") })
	return strings.Join(words, "")
}

// Undoes reports whether a file, or the declaration in it that holds some SQL, is a migration's way down.
func Undoes(file, holder string) bool {
	dir, base := path.Split(strings.ToLower(file))
	stem := strings.TrimSuffix(base, path.Ext(base))
	if len(stem) > 1 && stem[0] == 'u' && unicode.IsDigit(rune(stem[1])) && strings.Contains(stem, "__") {
		return true
	}
	isUndo := func(word string) bool {
		return slices.Contains([]string{"down", "downgrade", "downgrades", "undo", "revert", "rollback", "rollbacks", "backwards"}, word)
	}
	inFile := words(stem)
	if isUndo(path.Base(dir)) || len(inFile) > 0 && isUndo(inFile[len(inFile)-1]) || strings.Contains(stem, ".down.") || strings.Contains(stem, ".undo.") {
		return path.Ext(base) == ".sql" || RankOf(file, holder, false) == schema.Applied
	}
	return slices.ContainsFunc(words(holder), isUndo) && RankOf(file, holder, false) == schema.Applied
}

// RankOf says what the DDL of a file is: history, a test's, or a schema that people edit. The
// holder names the declaration around the SQL, if any, and marked is Up's finding.
func RankOf(file, holder string, marked bool) schema.Rank {
	dir, base := path.Split(file)
	folders, number := words(dir), version(base)
	inMigrations := slices.ContainsFunc(folders, namesMigration)
	switch {
	case isTest(file):
		return schema.Scratch
	case strings.HasPrefix(base, "R__"):
		// Flyway runs a repeatable migration again whenever it is edited.
		return schema.Written
	case !marked && !inMigrations && slices.ContainsFunc(words(file), func(word string) bool { return word == "seed" || word == "seeds" }):
		return schema.Written
	case marked, len(number) > 0 && (len(number[0]) >= 3 || strings.Contains(base, "__") || strings.Contains(base, ".up.")):
		return schema.Applied
	case inMigrations && (strings.ContainsFunc(base, unicode.IsDigit) || len(version(path.Base(dir))) > 0):
		return schema.Applied
	case strings.EqualFold(path.Ext(base), ".sql"):
		if strings.EqualFold(base, "up.sql") || slices.ContainsFunc(words(base), namesMigration) {
			return schema.Applied
		}
	case inMigrations || slices.ContainsFunc(words(base+" "+holder), namesMigration):
		return schema.Applied
	}
	return schema.Written
}

// Among reports whether a file whose names suggest a migration is one: it has applied DDL, lies in
// a folder of migrations, or is numbered like a neighbour that has.
func Among(file string, migrations []string) bool {
	dir, base := path.Split(file)
	return slices.ContainsFunc(words(dir), namesMigration) && len(migrations) > 0 || slices.ContainsFunc(migrations, func(other string) bool {
		return other == file || len(version(base)) > 0 && path.Dir(other) == path.Dir(file)
	})
}

func namesMigration(word string) bool {
	return strings.HasPrefix(word, "migrat") || slices.Contains([]string{"upgrade", "upgrades", "alembic", "evolutions", "changelog", "flyway"}, word)
}

func isTest(file string) bool {
	dir, base := path.Split(strings.ToLower(file))
	for folder := range strings.SplitSeq(dir, "/") {
		if slices.Contains([]string{"test", "tests", "__tests__", "testdata", "testing", "fixtures", "e2e"}, folder) {
			return true
		}
	}
	return strings.HasPrefix(base, "test_") || base == "conftest.py" ||
		strings.Contains(base, "_test.") || strings.Contains(base, ".test.") || strings.Contains(base, ".spec.")
}

// series returns a key that scripts share if they run one after the other on one database.
func series(s Script) string {
	dir, base := path.Split(s.Path)
	if s.Rank != schema.Applied && len(version(base)) == 0 {
		return s.Path + dialect(s.Holder)
	}
	// Prisma and others give each version a folder of its own.
	for dir = path.Clean(dir); len(version(path.Base(dir))) > 0 || path.Base(dir) == "up"; {
		dir = path.Dir(dir)
	}
	return dir + "/" + dialect(base+" "+s.Holder)
}

// dialect returns the database that a name mentions, or "".
func dialect(name string) string {
	for _, word := range words(strings.NewReplacer("SQLite", "Sqlite", "MySQL", "Mysql", "MSSQL", "Mssql").Replace(name)) {
		for _, d := range []string{"postgres", "mysql", "sqlite", "mssql", "sqlserver", "mariadb", "cockroach", "oracle"} {
			if strings.HasPrefix(word, d) {
				return " " + d
			}
		}
	}
	return ""
}

// comparePaths orders files as migration tools do: by version, and otherwise with numbers by value.
func comparePaths(a, b string) int {
	return cmp.Or(slices.CompareFunc(strings.Split(a, "/"), strings.Split(b, "/"), func(a, b string) int {
		va, vb := version(a), version(b)
		if len(va) > 0 != (len(vb) > 0) {
			// A baseline without a number comes first.
			return len(va) - len(vb)
		}
		return cmp.Or(slices.CompareFunc(va, vb, compareRuns), slices.CompareFunc(runs(a), runs(b), compareRuns))
	}), strings.Compare(a, b))
}

// version returns the numbers with which a name starts: 1 and 2 for V1_2__users.sql.
func version(name string) (numbers []string) {
	for i, run := range runs(strings.TrimLeft(name, "Vv")) {
		if i%2 == 0 && isDigits(run) {
			numbers = append(numbers, run)
		} else if len(numbers) == 0 || run != "." && run != "_" && run != "-" {
			break
		}
	}
	return numbers
}

// runs splits a name wherever digits start or end.
func runs(name string) (list []string) {
	for start, i := 0, 1; i <= len(name); i++ {
		if i == len(name) || isDigits(name[i:]) != isDigits(name[start:]) {
			list, start = append(list, name[start:i]), i
		}
	}
	return list
}

func isDigits(run string) bool { return '0' <= run[0] && run[0] <= '9' }

func compareRuns(a, b string) int {
	if isDigits(a) && isDigits(b) {
		a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
		return cmp.Or(len(a)-len(b), strings.Compare(a, b))
	}
	return strings.Compare(a, b)
}

// words splits a path or an identifier into its words, in lower case.
func words(name string) []string {
	var b strings.Builder
	before := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(before) {
			b.WriteByte(' ')
		}
		b.WriteRune(unicode.ToLower(r))
		before = r
	}
	return strings.FieldsFunc(b.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}
