package format

// The SQL of a Lakehouse import, over the views lake_observations, lake_code and lake_tests.

// lakeNames names an abstraction by its problem, and by its data set too where several have that problem.
const lakeNames = `CREATE TEMP TABLE lake_problem AS
	SELECT data_set, problem_id,
		nfc_normalize(trim(if(count(*) FILTER (data_set <> '') OVER (PARTITION BY problem_id) > 1, data_set || '/' || problem_id, problem_id))) AS problem
	FROM (SELECT DISTINCT coalesce(data_set_id, '') AS data_set, problem_id FROM (
		SELECT data_set_id, problem_id FROM lake_observations UNION ALL SELECT data_set_id, problem_id FROM lake_code
		UNION ALL SELECT data_set_id, problem_id FROM lake_tests))`

// joinProblem gives the rows of a view t their abstraction's name.
const joinProblem = "JOIN lake_problem p ON p.problem_id = t.problem_id AND p.data_set = coalesce(t.data_set_id, '')"

// lakeRows are the observations with their LASSO ids. Left joins keep them streaming.
const lakeRows = `(
	SELECT t.*, problem, coalesce(TRY_CAST(specified_oracle AS BOOLEAN), false) OR implementation_id IN ('oracle', '` + lakeOracle + `') AND NOT own AS is_oracle,
		if(is_oracle, 'oracle', system) AS SYSTEMID, variant AS VARIANTID, adapter AS ADAPTERID,
		starts_with(run_id, '` + repetitionAction + `') AS stated, if(stated, 'srmlab', run_id) AS EXECUTIONID, if(stated, run_id, '') AS ACTIONID,
		environment_id AS ARENAID, problem AS ABSTRACTIONID, test_id AS SHEETID, step_id AS Y
	FROM lake_observations t LEFT ` + joinProblem + ` LEFT JOIN lake_system USING (problem, implementation_id))`

const lakeWho = "line, EXECUTIONID, ACTIONID, ARENAID, ABSTRACTIONID, SYSTEMID, VARIANTID, ADAPTERID, SHEETID"

// lakeCalls keeps enough rows to rebuild each sheet and to know what each system
// called: the first of each call, and of each operation of each system.
const lakeCalls = `CREATE TEMP TABLE lake_call AS
	WITH spellings AS (
		SELECT problem, test_id, step_id, coalesce(inputs, '') AS inputs, count(*) AS votes, min(line) AS line FROM ` + lakeRows + `
		WHERE operation IS NOT NULL OR inputs IS NOT NULL GROUP BY ALL),
	calls AS MATERIALIZED (FROM spellings QUALIFY row_number() OVER (PARTITION BY problem, test_id, step_id ORDER BY votes DESC, line) = 1),
	chosen AS (
		SELECT line FROM calls
		UNION SELECT min(line) FROM lake_observations WHERE operation IS NOT NULL
		GROUP BY data_set_id, problem_id, implementation_id, environment_id, operation)
	SELECT ` + lakeWho + `, Y, operation, calls.inputs
	FROM (SELECT * EXCLUDE (inputs) FROM ` + lakeRows + ` SEMI JOIN chosen USING (line))
	JOIN (SELECT * EXCLUDE (line) FROM calls) calls USING (problem, test_id, step_id)`

// lakeAsLasso spells the Lakehouse as a LASSO export. A test that is not a sheet is kept as a measurement.
const lakeAsLasso = `
	SELECT ` + lakeWho + `, '0' AS X, Y, 'value' AS "TYPE", output AS "VALUE", srmlab_output AS RAWVALUE, srmlab_type AS VALUETYPE,
		TRY_CAST(TRY_CAST(execution_time_ms AS DOUBLE) * 1e6 AS BIGINT) AS EXECUTIONTIME
	FROM ` + lakeRows + ` WHERE output IS NOT NULL
	UNION ALL
	SELECT ` + lakeWho + `, '-1', Y, 'memory_used_mb', memory_used_mb, NULL, NULL, NULL FROM ` + lakeRows + ` WHERE memory_used_mb IS NOT NULL
	UNION ALL
	SELECT ` + lakeWho + `, '-1', Y, 'branch_coverage_percent', branch_coverage_percent, NULL, NULL, NULL
	FROM ` + lakeRows + ` WHERE branch_coverage_percent IS NOT NULL
	UNION ALL
	SELECT ` + lakeWho + `, '1', Y, 'op', operation, NULL, NULL, NULL FROM lake_call WHERE operation IS NOT NULL
	UNION ALL
	SELECT ` + lakeWho + `, x::VARCHAR, Y, 'input_value', input, NULL, NULL, NULL FROM lake_call JOIN lake_input USING (inputs)
	UNION ALL
	SELECT line, if(srmlab IS NULL, '', 'srmlab'), '', if(json_valid(srmlab), srmlab->>'default_environment', NULL), problem, 'abstraction', '', '',
		test_id, '-1', '-1', kind, content, NULL, NULL, NULL
	FROM (
		SELECT *, if(regexp_matches(source_code, '(?i)^[\s\[]*\{\s*"(sheet|header|cells)"|^\s*$'), 'stimulussheet', 'test_source') AS kind, source_code AS content FROM lake_tests
		UNION ALL SELECT *, 'interface', focal_interface FROM lake_tests WHERE focal_interface <> ''
	) t ` + joinProblem + `
	UNION ALL
	SELECT 1, 'srmlab', '', environment, problem, system, 'original', '` + directAdapter + `', 'all', '-1', '-1', '` + presenceType + `', '', NULL, NULL, NULL
	FROM lake_presence`

// lakeDetails restores what a LASSO export cannot say: the data set of another
// tool's systems, and the tags and order of srmlab's tests.
const lakeDetails = `
	UPDATE srm_system s SET tags = json_merge_patch(tags, json_object('` + dataSetTag + `', data_set))
	FROM lake_system l JOIN lake_problem USING (problem) JOIN srm_abstraction a ON a.name = problem
	WHERE (s.abstraction, s.name) = (a.id, l.name) AND NOT own AND data_set <> '' AND (s.tags::JSON->>'` + dataSetTag + `') IS NULL;

	UPDATE srm_test o SET tags = coalesce(d.tags, o.tags), position = d.position FROM (
		SELECT o.id, srmlab->>'test_tags' AS tags,
			nth_value(o.position, turn) OVER (PARTITION BY abstraction ORDER BY o.position ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS position
		FROM (
			SELECT o.id, o.abstraction, o.position, srmlab, row_number() OVER (PARTITION BY a.id ORDER BY TRY_CAST(srmlab->>'position' AS INTEGER)) AS turn
			FROM (FROM lake_tests WHERE json_valid(srmlab)) t ` + joinProblem + ` JOIN srm_abstraction a ON a.name = problem
			JOIN srm_test o ON (o.abstraction, o.name) = (a.id, trim(test_id)) WHERE NOT retired AND origin = 'recorded'
		) o
	) d WHERE o.id = d.id`

// lakeCode pairs each source with its systems, or with 0.
const lakeCode = `
	WITH stored AS (
		SELECT s.id, a.name AS problem,
			unnest(['name ' || s.name, 'ids ' || (tags::JSON->>'systemid') || '/' || (tags::JSON->>'variantid')]) AS key
		FROM srm_system s JOIN srm_abstraction a ON a.id = abstraction WHERE NOT retired),
	given AS (
		SELECT problem, implementation_id, language, source_code, line,
			if(adapter = '` + directAdapter + `', 'name ' || name, 'ids ' || system || '/' || variant) AS key
		FROM lake_code t ` + joinProblem + ` JOIN lake_system USING (problem, implementation_id) WHERE source_code <> '')
	SELECT coalesce(id, 0), implementation_id, lower(coalesce(nullif(language, ''), 'text')), source_code
	FROM given LEFT JOIN stored USING (problem, key) ORDER BY id, line`
