<?xml version="1.0" encoding="UTF-8"?>
{% macro html() %}<text><![CDATA[{{ caller() | replace("]]>" | safe, "]]&gt;" | safe) }}]]></text>{% endmacro %}
{# A slash separates categories unless it is doubled, and Moodle trims each name. #}
{% macro category(name) %}/ {{ name | replace("/", "//") }} {% endmacro %}
{% set table = '<table class="table table-bordered table-sm w-auto">' | safe %}
<quiz>
{% for question in questions %}
<question type="category">
  <category><text>$course$/top{{ category(title) }}{{ category(question.family.key) }}</text></category>
</question>
{% for variant in question.variants %}
<question type="numerical">
  <name><text>{{ question.family.title }} {{ "%03d" | format(loop.index) }}</text></name>
  <questiontext format="html">
    {% call html() %}
{{ variant.statement | replace("<table>" | safe, table) }}
    {% if variant.figure %}
<p><img src="@@PLUGINFILE@@/figura.png" alt="Figura del problema" width="380" class="img-fluid"></p>
    {% endif %}
<p>{{ variant.form.instruction }}</p>
    {%- endcall %}

    {% if variant.figure %}
    <file name="figura.png" path="/" encoding="base64">{{ variant.figure }}</file>
    {% endif %}
  </questiontext>
  <generalfeedback format="html">{% call html() %}{{ variant.solution }}{% endcall %}</generalfeedback>
  <defaultgrade>1</defaultgrade>
  {# Moodle takes the first answer that fits. #}
  <answer fraction="100">
    <text>{{ variant.answer }}</text>
    <tolerance>{{ variant.form.tolerance }}</tolerance>
  </answer>
  {% for mistake in variant.mistakes %}
  {% set told = mistake.misconception %}
  <answer fraction="0">
    <text>{{ mistake.value }}</text>
    <tolerance>{{ mistake.tolerance }}</tolerance>
    <feedback format="html">{% call html() %}<p><strong>{{ told.titulo }}.</strong></p>{{ told.explicacion | markdown }}<p>Repasa {{ told.lectura }}.</p>{% endcall %}</feedback>
  </answer>
  {% endfor %}
</question>
{% endfor %}
{% endfor %}
</quiz>
