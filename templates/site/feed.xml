<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>urn:uuid:{{ feed_id }}</id>
  <title>{{ site.title }}</title>
  <author><name>{{ site.title }}</name></author>
  <updated>{{ updated }}T00:00:00Z</updated>
  <link rel="self" href="{{ site.url }}feed.xml"/>
  <link href="{{ site.url }}index.html"/>
{% for entry in recent %}
  <entry>
    <id>urn:uuid:{{ entry.id }}</id>
    <title>{{ entry.title }}{{ " (" ~ entry.state ~ ")" if entry.state else "" }}{{ " (unsafe fix)" if entry.unsafe else "" }}</title>
    <updated>{{ entry.date }}T00:00:00Z</updated>
    <link href="{{ site.url }}p/{{ entry.id }}.html"/>
    <summary>{{ entry.symptom }}</summary>
  </entry>
{% endfor %}
</feed>
