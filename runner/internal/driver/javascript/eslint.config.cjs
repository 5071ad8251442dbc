const { recommended } = require("@eslint/js").configs;
const { node } = require("globals");

module.exports = [recommended, { languageOptions: { ecmaVersion: 2022, sourceType: "commonjs", globals: node } }];
